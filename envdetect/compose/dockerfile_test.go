package compose

import (
	"strings"
	"testing"

	"prodgate/envdetect/view"
)

func TestWorkingFolderOfImage(t *testing.T) {
	for text, want := range map[string]string{
		"FROM a\n# WORKDIR /old\nworkdir \"/srv/\"":                            "/srv",
		"FROM a AS b\nWORKDIR /srv\nFROM c":                                    "",
		"FROM --platform=x a as b\nWORKDIR /srv\nFROM b AS c\nWORKDIR web":     "/srv/web",
		"ARG TOP=/srv\r\nFROM a\r\nARG TOP\r\nWORKDIR ${TOP}/web\r\n":          "/srv/web",
		"FROM a\nENV A=1 \\\n  TOP=\"/srv\"\nENV PART web\nWORKDIR $TOP/$PART": "/srv/web",
		"FROM a\nWORKDIR /srv/$GIVEN":                                          "/srv/" + view.Unknown,
		"ENV A=a\n" + strings.Repeat("ENV A=$A$A\n", 100) + "FROM\nWORKDIR":    "",
	} {
		if folders, _ := dockerfile.Parse("Dockerfile", text); folders[""] != want {
			t.Errorf("%.80q: got %q, want %q", text, folders[""], want)
		}
	}
}
