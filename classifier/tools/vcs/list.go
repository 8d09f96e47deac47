// Package vcs declares git.
package vcs

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{gitTool, dashedGit}
