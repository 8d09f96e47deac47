package aws

import (
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/argv"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

// s3Syntax reads the commands of `aws s3`, which alone mix switches with operands.
var s3Syntax = sync.OnceValue(tool.Flags{
	Abbreviates: true,
	Values: `--include --exclude --acl --sse-c-key --sse-kms-key-id --sse-c-copy-source-key --storage-class --grants --website-redirect
		--content-type --cache-control --content-disposition --content-encoding --content-language --expires --source-region
		--page-size --metadata --copy-props --metadata-directive --expected-size --checksum-mode --checksum-algorithm --expires-in
		--index-document --error-document --sse --sse-c --sse-c-copy-source --request-payer --progress-frequency --case-conflict --tags`,
	Switches: "--recursive --dryrun --delete --force --quiet",
}.Compile)

// judgeS3 reports false for an operation of the API, which the SDKs also file under "s3".
func judgeS3(c *tool.Call, command string, args []string) bool {
	parsed := s3Syntax().Parse(args)
	paths, store := slices.DeleteFunc(parsed.Operands, isGrant), provider.URLs
	if parsed.Has("--dryrun") && command != "rb" && command != "mb" {
		command = "ls"
	}
	switch command {
	case "ls", "presign":
		c.Report(tool.Read, "")
	case "cp", "mv", "sync":
		recursive := command == "sync" || parsed.Has("--recursive")
		store.Copy(c, provider.Transfer{Recursive: recursive, Moves: command == "mv", Prunes: parsed.Has("--delete")}, paths...)
	case "rm":
		store.Remove(c, parsed.Has("--recursive") && !namesObjects(parsed), buckets(paths)...)
	case "rb":
		store.Change(c, tool.Destructive, "deletes the bucket", buckets(paths)...)
	case "mb", "website":
		store.Change(c, tool.Write, "sets up the bucket", buckets(paths)...)
	default:
		return false
	}
	return true
}

// isGrant recognises the further values of --grants, which would be taken for a local destination.
func isGrant(operand string) bool {
	permission, grantee, _ := strings.Cut(operand, "=")
	return lexicon.Set("read readacl writeacl full").Has(permission) && strings.Contains(grantee, "=")
}

// buckets makes URLs of operands that can only be in S3. With none, xargs may yet supply one.
func buckets(paths []string) []string {
	urls := make([]string, max(len(paths), 1))
	urls[0] = "s3://"
	for i, path := range paths {
		urls[i] = "s3://" + strings.TrimPrefix(path, "s3://")
	}
	return urls
}

// namesObjects reports whether the filters leave out all but objects named in full.
func namesObjects(line argv.Line) bool {
	return line.Value("--exclude") == "*" && !slices.ContainsFunc(line.Values("--include"), func(pattern string) bool {
		return strings.ContainsAny(pattern, "*?[")
	})
}
