package files

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
)

var trash = &tool.Tool{
	Names:    "trash trash-put gvfs-trash rmtrash",
	About:    "Moves files to the desktop's trash, from which they can be brought back.",
	Flags:    tool.Flags{Values: "--trash-dir"},
	Harmless: true,
	Judge:    func(c *tool.Call) { local.Of(c).Trash(c.Operands...) },
	Examples: tool.Examples{Allow: []string{"trash drafts"}, Ask: []string{"trash-put .prodgate.yaml"}, Deny: []string{"trash ~"}},
}

var trashEmpty = &tool.Tool{
	Names:    "trash-empty trash-rm empty-trash",
	About:    "Deletes for good what is in the desktop's trash.",
	Judge:    emptyTrash,
	Examples: tool.Examples{Ask: []string{"trash-empty"}},
}

func emptyTrash(c *tool.Call) {
	c.Emit(effect.Effect{Kind: effect.Loss, Impact: effect.Destructive, Does: "deletes for good what is in the trash"})
}

var gio = &tool.Tool{
	Names: "gio",
	About: "Trashes or deletes files through GNOME's library.",
	Rules: []tool.Rule{
		{Verbs: "trash", When: tool.Flag("--empty"), Then: emptyTrash},
		{Verbs: "trash", Then: func(c *tool.Call) { local.Of(c).Trash(c.Objects...) }},
		{Verbs: "remove", Then: func(c *tool.Call) { local.Of(c).Delete(false, c.Objects...) }},
		{Verbs: "cat|info|list|tree", Impact: tool.Read},
	},
	Examples: tool.Examples{Allow: []string{"gio trash drafts"}, Ask: []string{"gio trash --empty", "gio remove drafts/idea.txt"}},
}
