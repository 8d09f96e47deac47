// Package interpreter declares interpreters, and the Windows programs that go with its shells.
package interpreter

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{python, node, deno, powerShell, cmd, wsl, robocopy, php, ruby, perl, expect}
