package files

import (
	tarfile "archive/tar"
	zipfile "archive/zip"
	"cmp"
	gzipfile "compress/gzip"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// maxUnpacked bounds how much of an archive is unpacked to list it.
const maxUnpacked = 32 << 20

var tarMembers = view.Format[[]string]{Binary: true, Parse: func(_, text string) (names []string, err error) {
	var plain io.Reader = strings.NewReader(text)
	if unpacked, err := gzipfile.NewReader(strings.NewReader(text)); err == nil {
		plain = unpacked
	}
	archive := tarfile.NewReader(io.LimitReader(plain, maxUnpacked))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		names = append(names, header.Name)
	}
	return names, nil
}}

var zipMembers = view.Format[[]string]{Binary: true, Parse: func(_, text string) (names []string, err error) {
	archive, err := zipfile.NewReader(strings.NewReader(text), int64(len(text)))
	if err != nil {
		return nil, err
	}
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	return names, nil
}}

// extract judges unpacking members into dir, by the files that they would replace.
func extract(c *tool.Call, members []string, dir string, strip int) {
	disk := local.Of(c)
	disk.MakeFolder(dir)
	for _, member := range members {
		parts := strings.Split(member, "/")
		if name := filepath.Join(dir, filepath.Join(parts[min(strip, len(parts)):]...)); c.Walk.Spend(1) && c.View.IsFile(name) {
			disk.Write(name, view.Unknown)
		}
	}
}

const tarValues = "-f --file -C --directory -T --files-from -X --exclude-from --exclude -I --use-compress-program -b --strip-components --transform"

var tar = &tool.Tool{
	Names:    "tar gtar bsdtar",
	About:    "Packs and unpacks. What it would replace is backed up, if the archive is small, and plain or gzip.",
	Flags:    tool.Flags{Values: tarValues},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if len(c.Args) > 1 && !strings.HasPrefix(c.Args[1], "-") {
			c.Parse(spellOutTarFlags(c.Args[1], c.Args[2:]))
		}
		archive, dir := c.Value("-f", "--file"), filepath.Clean(c.Value("-C", "--directory"))
		switch {
		case c.Has("-x", "--extract", "--get") && !c.Has("-O", "--to-stdout"):
			members, _ := tarMembers.Load(c.View, archive)
			if c.Has("-k", "--keep-old-files", "--skip-old-files") {
				members = nil
			}
			strip, _ := strconv.Atoi(c.Value("--strip-components"))
			extract(c, members, dir, max(strip, 0))
		case c.Has("-c", "--create", "-r", "--append", "-u", "--update", "--delete"):
			if archive != "-" {
				local.Of(c).Write(archive, view.Unknown)
			}
			if c.Has("--remove-files") {
				c.View = c.View.Chdir(dir)
				local.Of(c).MoveIntoArchive(archive, c.Operands...)
			}
		}
	},
	Examples: tool.Examples{
		Allow: []string{"tar czf drafts.tgz drafts", "tar -czf drafts.tgz --remove-files drafts", "ssh app1 tar tzf /srv/old.tgz", "ssh app1 tar cf - /etc"},
		Ask:   []string{"tar cf /dev/null --remove-files drafts", "tar cf .prodgate.yaml drafts"},
		Write: []string{"ssh app1 tar xzf next.tgz -C /srv/store"},
	},
}

// spellOutTarFlags turns the old style, "czf NAME", into flags with their values beside them.
func spellOutTarFlags(letters string, rest []string) []string {
	var args []string
	for _, letter := range letters {
		args = append(args, "-"+string(letter))
		if len(rest) > 0 && slices.Contains(strings.Fields(tarValues), "-"+string(letter)) {
			args, rest = append(args, rest[0]), rest[1:]
		}
	}
	return append(args, rest...)
}

var zip = &tool.Tool{
	Names:    "zip",
	About:    "Adds to an archive; -m removes what it added.",
	Harmless: true,
	Judge: func(c *tool.Call) {
		if archive := c.Operand(0); archive != "" && archive != "-" {
			local.Of(c).Append(archive, view.Unknown)
			if c.Has("-m", "--move") {
				local.Of(c).MoveIntoArchive(archive, c.Operands[1:]...)
			}
		}
	},
	Examples: tool.Examples{Allow: []string{"zip -rm drafts.zip drafts"}, Ask: []string{"zip -m old.zip .prodgate.yaml"}},
}

var unzip = &tool.Tool{
	Names:    "unzip",
	About:    "Unpacks. What -o would replace is backed up, if the archive is small.",
	Flags:    tool.Flags{Values: "-d -P"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if len(c.Operands) == 0 || c.Has("-l", "-t", "-p", "-c", "-v", "-z", "-Z") {
			return
		}
		var members []string
		if c.Has("-o") {
			members, _ = zipMembers.Load(c.View, c.Operands[0])
		}
		extract(c, members, filepath.Clean(c.Value("-d")), 0)
	},
	Examples: tool.Examples{
		Allow: []string{"unzip -o kit.zip -d drafts", "ssh app1 unzip -l kit.zip"}, Write: []string{"ssh app1 unzip -o kit.zip"},
	},
}

var compressedExtensions = map[string]string{
	"gzip": ".gz", "gunzip": ".gz", "pigz": ".gz", "bzip2": ".bz2", "bunzip2": ".bz2", "xz": ".xz", "unxz": ".xz", "zstd": ".zst", "unzstd": ".zst",
}

var gzip = &tool.Tool{
	Names:    "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd",
	About:    "Replaces files by their compressed or their plain form.",
	Flags:    tool.Flags{Values: "-S --suffix -T --threads -p -o"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if c.Has("-c", "--stdout", "--to-stdout", "-l", "--list", "-t", "--test") {
			return
		}
		disk, extension := local.Of(c), compressedExtensions[c.Name]
		for _, from := range c.Operands {
			to := from + extension
			if strings.Contains(c.Name, "un") || c.Has("-d", "--decompress") {
				to = strings.TrimSuffix(from, extension)
			}
			switch {
			case from == "-" || from == to || c.View.IsDir(from):
			case c.Has("-k", "--keep"), extension == ".zst" && !c.Has("--rm"):
				disk.Write(cmp.Or(c.Value("-o"), to), view.Unknown)
			default:
				disk.Move(from, to)
				c.View = c.View.WithEdit(to, view.Unknown)
			}
		}
	},
	Examples: tool.Examples{
		Allow: []string{"gzip drafts/idea.txt", "gzip -k drafts/idea.txt && rm drafts/idea.txt.gz", "ssh app1 gunzip -c /var/log/store.1.gz"},
		Ask:   []string{"gzip drafts/idea.txt && rm drafts/idea.txt.gz", "gzip .prodgate.yaml"},
		Write: []string{"ssh app1 gzip /var/log/store.1"},
	},
}
