package library

import "prodgate/envdetect/view"

// recalled is work that a program would repeat, as each of its modules imports the same libraries and calls the same methods.
type recalled struct {
	// in is the view for which it holds.
	in view.View
	// unfound are the searches for modules that have found none of the project's.
	unfound map[search]bool
	// judged are the calls of unread methods that have been judged, each as its words.
	judged map[string]bool
}

// A search is the import of a name from a folder, with so many folders added to the search path.
type search struct {
	name, from string
	added      int
}

// recall returns what still holds.
func (s *Session) recall() *recalled {
	if s.recalled.judged == nil || s.recalled.in != s.View {
		s.recalled = recalled{in: s.View, unfound: map[search]bool{}, judged: map[string]bool{}}
	}
	return &s.recalled
}
