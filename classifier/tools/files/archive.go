package files

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// An unpacking is an archive on its way into a folder.
type unpacking struct {
	archive, dir string
	// list returns the archive's members, and whether those are all.
	list func(file *os.File, size int64) (names []string, complete bool)
	// strip is how many leading folders each name loses.
	strip int
}

// judge goes by the files that the members would replace. If those are not known, it may be any in the folder.
func (u unpacking) judge(c *tool.Call) {
	disk := local.Of(c)
	members, complete := u.members(c.View)
	if !complete && c.View.Remote() == nil {
		disk.Fill(u.dir, u.archive)
	}
	var paths []string
	for _, member := range members {
		parts := strings.Split(member, "/")
		paths = append(paths, filepath.Join(u.dir, filepath.Join(parts[min(u.strip, len(parts)-1):]...)))
	}
	disk.Unpack(u.dir, paths)
}

// members reads the archive where it lies: it may be far too large for the view.
func (u unpacking) members(v view.View) (names []string, complete bool) {
	info, err := v.Stat(u.archive)
	if err != nil || !info.Mode.IsRegular() || u.list == nil {
		return nil, false
	}
	file, err := os.Open(info.OnDisk)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()
	return u.list(file, info.Size)
}

const tarValues = "-f --file -C --directory -T --files-from -X --exclude-from --exclude -I --use-compress-program -b --strip-components " +
	"--transform --xform"

var tar = &tool.Tool{
	Names:    "tar gtar bsdtar",
	About:    "Packs and unpacks. What it may replace is backed up.",
	Flags:    tool.Flags{Values: tarValues, Switches: "--extract --get --create --remove-files", Abbreviates: true},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if len(c.Args) > 1 && !strings.HasPrefix(c.Args[1], "-") {
			c.Parse(spellOutTarFlags(c.Args[1], c.Args[2:]))
		}
		archive, dir := c.Value("-f", "--file"), tarFolder(c)
		switch {
		case c.Has("-x", "--extract", "--get") && !c.Has("-O", "--to-stdout"):
			untar(c, archive, dir)
		case c.Has("-c", "--create", "-r", "--append", "-u", "--update", "--delete"):
			if archive != "-" {
				local.Of(c).Edit(archive, view.Unknown) // not Write: what is packed is not made afresh
			}
			if c.Has("--remove-files") {
				c.View = c.View.Chdir(dir)
				local.Of(c).MoveIntoArchive(archive, c.Operands...)
			}
		}
	},
	Examples: tool.Examples{
		Allow: []string{
			"tar czf drafts.tgz drafts", "tar -czf drafts.tgz --remove-files drafts", "ssh app1 tar tzf /srv/old.tgz",
			"ssh app1 tar cf - /etc",
		},
		Ask:   []string{"tar cf /dev/null --remove-files drafts", "tar cf .prodgate.yaml drafts"},
		Write: []string{"ssh app1 tar xzf next.tgz -C /srv/store"},
	},
}

// tarFolder returns where tar works. Each -C starts from the one before.
func tarFolder(c *tool.Call) string {
	v := c.View
	for _, dir := range c.Values("-C", "--directory") {
		v = v.Chdir(dir)
	}
	return v.Dir()
}

func untar(c *tool.Call, archive, dir string) {
	if c.Has("-k", "--keep-old-files", "--skip-old-files") {
		local.Of(c).MakeFolder(dir)
		return
	}
	u := unpacking{archive: archive, dir: dir, list: tarMembers}
	strip, err := strconv.Atoi(cmp.Or(c.Value("--strip-components"), "0"))
	if u.strip = max(strip, 0); err != nil || c.Has("--transform", "--xform", "-s", "--one-top-level", "-i", "--ignore-zeros") {
		u.list = nil
	}
	if c.Has("-P", "--absolute-names") {
		members, _ := u.members(c.View)
		local.Of(c).Unpack(dir, slices.DeleteFunc(members, filepath.IsLocal))
	}
	u.judge(c)
}

// spellOutTarFlags turns the old style, "czf NAME", into flags with their values beside them.
func spellOutTarFlags(letters string, rest []string) []string {
	var args []string
	for _, letter := range letters {
		args = append(args, "-"+string(letter))
		if len(rest) > 0 && lexicon.Set(tarValues).Has("-"+string(letter)) {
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
	About:    "Unpacks. What it may replace is backed up.",
	Flags:    tool.Flags{Values: "-d -P"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if len(c.Operands) == 0 || c.Has("-l", "-t", "-p", "-c", "-v", "-z", "-Z") {
			return
		}
		u := unpacking{archive: c.Operands[0], dir: filepath.Clean(c.Value("-d")), list: zipMembers}
		if c.Has("-j") {
			u.strip = math.MaxInt
		}
		if c.Has("-o") || c.HasStdin && !c.Has("-n") { // it asks, unless it is told
			u.judge(c)
		} else {
			local.Of(c).MakeFolder(u.dir)
		}
	},
	Examples: tool.Examples{
		Allow: []string{"unzip -o kit.zip -d drafts", "ssh app1 unzip -l kit.zip"}, Write: []string{"ssh app1 unzip -o kit.zip"},
	},
}

var sevenZip = &tool.Tool{
	Names: "7z 7za 7zr 7zz unrar",
	About: "Packs and unpacks. What it may replace is backed up.",
	Flags: tool.Flags{SingleDash: true},
	Rules: []tool.Rule{
		{Verbs: "l|t|i|h|v|lb|lt|p", Impact: tool.Read},
		{Verbs: "x|e", Impact: tool.Write, Does: "unpacks", Then: func(c *tool.Call) {
			u := unpacking{archive: c.Object(0), dir: "."}
			for _, arg := range c.Args[1:] {
				if dir, named := strings.CutPrefix(arg, "-o"); named && c.Name != "unrar" {
					u.dir = c.View.ExpandHome(dir)
				} else if c.Name == "unrar" && strings.HasSuffix(arg, "/") {
					u.dir = arg
				}
			}
			u.judge(c)
		}},
		{Verbs: "a|u", Impact: tool.Write, Does: "packs", Then: func(c *tool.Call) {
			if c.Has("-sdel") && len(c.Objects) > 1 {
				local.Of(c).MoveIntoArchive(c.Objects[0], c.Objects[1:]...)
			}
		}},
	},
	Examples: tool.Examples{
		Allow: []string{"7z x -y kit.7z -odrafts", "unrar x -o+ kit.rar drafts/", "ssh app1 7z l kit.7z"},
		Ask:   []string{"7z a -sdel old.7z .prodgate.yaml"}, Write: []string{"ssh app1 7z x kit.7z"},
	},
}

var cpio = &tool.Tool{
	Names: "cpio",
	About: "Packs, unpacks and copies. What it may replace is backed up.",
	Flags: tool.Flags{Values: "-D --directory -F --file -H --format -I -O -R"},
	Judge: func(c *tool.Call) {
		if c.Has("-p", "--pass-through") {
			local.Of(c).Fill(c.Operand(0), "")
		} else if c.Has("-i", "--extract") && !c.Has("-t", "--list", "--to-stdout") {
			local.Of(c).Fill(c.Value("-D", "--directory"), c.Value("-F", "--file", "-I"))
		}
	},
	Examples: tool.Examples{Allow: []string{"cpio -idu -F kit.cpio"}, Write: []string{"ssh app1 cpio -idu -F kit.cpio"}},
}

var compressedExtensions = map[string]string{
	"gzip": ".gz", "gunzip": ".gz", "pigz": ".gz", "bzip2": ".bz2", "bunzip2": ".bz2",
	"xz": ".xz", "unxz": ".xz", "zstd": ".zst", "unzstd": ".zst",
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
				disk.Edit(cmp.Or(c.Value("-o"), to), view.Unknown)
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
