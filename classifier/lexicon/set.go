// Package lexicon holds the words by which any command line, operation or resource type is read.
package lexicon

import "prodgate/envdetect/wordset"

// A Set is words separated by white space.
type Set = wordset.Set
