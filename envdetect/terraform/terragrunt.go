package terraform

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/bounded"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const (
	unitFile = "terragrunt.hcl"
	// maxUnitFiles bounds the files that one unit includes or reads.
	maxUnitFiles = 32
)

// Terragrunt is what a terragrunt command says of its target.
type Terragrunt struct {
	Run
	// Config replaces terragrunt.hcl.
	Config string
	// Role is an IAM role to assume.
	Role envdetect.Setting
	// All covers every unit at or below the working folder.
	All bool
}

// A unitConfig is one of Terragrunt's files.
type unitConfig struct {
	// top holds attributes such as inputs, and the remote_state and terraform blocks.
	top, locals block
	includes    []labelled
	generates   []labelled
	// extras are the extra_arguments of its terraform block.
	extras []block
}

type labelled struct {
	label string
	block
}

var unitFormat = view.Format[*unitConfig]{Describes: true, Growth: 8, Parse: parseUnit, MaxSize: 2 << 20}

func parseUnit(path, text string) (*unitConfig, error) {
	body, err := parseBody(path, text)
	if err != nil {
		return nil, err
	}
	config := &unitConfig{top: blockOf(body), locals: block{}}
	native, _ := body.(*hclsyntax.Body)
	for _, b := range cmp.Or(native, &hclsyntax.Body{}).Blocks {
		inner := labelled{strings.Join(b.Labels, "."), blockOf(b.Body)}
		switch b.Type {
		case "locals":
			maps.Copy(config.locals, inner.block)
		case "include":
			config.includes = append(config.includes, inner)
		case "terraform":
			for _, extra := range blocksOf(b.Body, map[string]int{"extra_arguments": 1}) {
				config.extras = append(config.extras, blockOf(extra.Body))
			}
		case "generate":
			config.generates = append(config.generates, inner)
		}
	}
	return config, nil
}

// A unit is a folder with a terragrunt.hcl, being read into the root that Terraform will see.
type unit struct {
	*root
	dir   string
	files int
	// configs holds what read_terragrunt_config gave, by path.
	configs map[string]cty.Value
}

// A unitScope is one file of a unit, ready to evaluate.
type unitScope struct {
	*unitConfig
	*scope
	path     string
	included map[string]*unitScope
}

func (u *unit) read(path string) *unitScope {
	if u.files++; u.files > maxUnitFiles {
		u.doubt("the unit reads more than the limit of " + strconv.Itoa(maxUnitFiles) + " files")
		return nil
	}
	config, err := unitFormat.Load(u.View, path)
	if err != nil {
		u.doubt(unreadable(u.View, path, err))
		return nil
	}
	file := &unitScope{unitConfig: config, path: path, included: map[string]*unitScope{}}
	file.scope = newScope(config.locals, func(root, name string) cty.Value {
		if root == "include" && file.included[name] != nil {
			return file.included[name].exposed()
		}
		return cty.DynamicVal
	}, func(name string, args []string) cty.Value { return u.call(filepath.Dir(u.View.Abs(path)), name, args) })
	return file
}

func (u *unit) readIfThere(path string) *unitScope {
	if !u.View.IsFile(path) {
		return nil
	}
	return u.read(path)
}

// exposed returns a file as read_terragrunt_config does.
func (f *unitScope) exposed() cty.Value {
	locals := map[string]cty.Value{}
	for name := range f.unitConfig.locals {
		locals[name] = f.local(name)
	}
	fields := map[string]cty.Value{"locals": cty.ObjectVal(locals)}
	if inputs := f.top["inputs"]; inputs != nil {
		fields["inputs"] = f.value(inputs)
	}
	return cty.ObjectVal(fields)
}

// call returns the value of one of Terragrunt's functions that run nothing, in a file of dir.
func (u *unit) call(dir, name string, args []string) cty.Value {
	switch name {
	case "get_terragrunt_dir", "get_original_terragrunt_dir":
		return textValue(u.dir)
	case "get_parent_terragrunt_dir":
		return textValue(dir)
	case "get_repo_root":
		return textValue(u.repository())
	case "path_relative_to_include":
		return relativePath(dir, u.dir)
	case "path_relative_from_include":
		return relativePath(u.dir, dir)
	case "get_path_from_repo_root":
		return relativePath(u.repository(), u.dir)
	case "get_path_to_repo_root":
		return relativePath(u.dir, u.repository())
	case "get_env":
		value, ok := u.View.LookupEnv(args[0])
		if !ok && len(args) > 1 {
			value = args[1]
		}
		return textValue(value)
	case "find_in_parent_folders":
		found := u.View.Chdir(filepath.Dir(u.dir)).FindUp(cmp.Or(args[0], unitFile))
		if found == "" && len(args) > 1 {
			found = args[1]
		}
		return textValue(cmp.Or(found, args[0], "../"+unitFile))
	case "read_terragrunt_config":
		return u.readConfig(u.View.Chdir(dir).Abs(args[0]))
	case "read_tfvars_file":
		if text, err := variablesAsJSON.Load(u.View, args[0]); err == nil {
			return textValue(text)
		}
	case "get_aws_account_id":
		return textValue(accountOf(aws.Target(u.Scene, aws.Query{Client: aws.GoSDK, Role: u.role})))
	}
	return callOnFiles(u.View.Chdir(dir), name, args[0])
}

func (u *unit) repository() string {
	return filepath.Dir(cmp.Or(u.View.FindUp(".git"), view.Unknown+"/.git"))
}

func relativePath(from, to string) cty.Value {
	path, err := filepath.Rel(from, to)
	if err != nil {
		return cty.DynamicVal
	}
	return textValue(filepath.ToSlash(path))
}

func (u *unit) readConfig(path string) cty.Value {
	if _, seen := u.configs[path]; !seen {
		u.configs[path] = cty.DynamicVal // which ends a cycle
		if file := u.readIfThere(path); file != nil {
			u.configs[path] = file.exposed()
		}
	}
	return u.configs[path]
}

// variablesAsJSON reads a file as read_tfvars_file does.
var variablesAsJSON = view.Format[string]{Describes: true, Parse: func(path, text string) (string, error) {
	assignments, err := assignmentsFormat.Parse(path, text)
	values := map[string]any{}
	for name, expression := range assignments {
		values[name] = constants().plain(expression)
	}
	encoded, _ := json.Marshal(values) // plain values always encode
	return string(encoded), err
}}

// apply adds what one file says, over what the files that it includes said.
func (u *unit) apply(file *unitScope) {
	state, isAttribute := file.plain(file.top["remote_state"]).(map[string]any)
	if !isAttribute {
		state = map[string]any{
			"backend": file.plain(file.top["remote_state.backend"]), "config": file.plain(file.top["remote_state.config"]),
		}
	}
	if kind, _ := state["backend"].(string); kind != "" {
		u.backend = backend{kind, attributesOf(state["config"]), "remote_state in " + u.View.Short(file.path)}
	}
	if role := file.text(file.top["iam_role"]); role != "" {
		u.role = envdetect.Setting{Value: role, Source: "iam_role in " + u.View.Short(file.path)}
	}
	if inputs := file.top["inputs"]; inputs != nil {
		if value := file.value(inputs); value.IsKnown() && !value.IsNull() && value.Type().IsObjectType() {
			maps.Copy(u.inputs, value.AsValueMap())
		}
	}
	for _, generate := range file.generates {
		u.generate(file, generate)
	}
	for _, extra := range file.extras {
		u.addArguments(file, extra)
	}
	if source := file.text(file.top["terraform.source"]); strings.HasPrefix(source, ".") || filepath.IsAbs(source) {
		u.module.merge(readFolder(u.View, u.View.Abs(source), true))
		u.doubt(u.module.unread)
	}
}

var generatedModules = bounded.Cache[string, *module]{Limit: keptBytes}

func (u *unit) generate(file *unitScope, generate labelled) {
	text := file.text(generate.block["contents"])
	generated := generatedModules.Get(file.path+"\n"+text, func() (*module, int) {
		m, _ := parseModule(file.path, text)
		return m, len(text) + bytesPerText
	})
	switch name := generate.label + " " + file.text(generate.block["path"]); {
	case generated != nil:
		u.module.merge(generated)
	case strings.Contains(name, "backend") && u.backend.kind == "":
		u.backend = backend{kind: view.Unknown, source: "generated by " + u.View.Short(file.path)}
	case strings.Contains(name, "provider"):
		u.hiddenProviders = true
	}
}

// addArguments adds the variables and variable files that an extra_arguments block hands to Terraform.
func (u *unit) addArguments(file *unitScope, extra block) {
	for name, value := range attributesOf(file.plain(extra["env_vars"])) {
		if name != "" {
			u.View = u.View.Setenv(name, value)
		}
	}
	for _, key := range []string{"required_var_files", "optional_var_files"} {
		for path := range strings.SplitSeq(file.text(extra[key]), ",") {
			if path != "" && (key == "required_var_files" || u.View.IsFile(path)) {
				u.sources = append([]Source{{Text: path, IsFile: true}}, u.sources...)
			}
		}
	}
}

func openUnit(s envdetect.Scene, command Terragrunt) *root {
	if command.Plan != nil {
		r := open(s, command.Run)
		r.role = command.Role
		return r
	}
	u := &unit{root: configure(s, command.Run), dir: s.View.Dir(), configs: map[string]cty.Value{}}
	u.inputs, u.role = map[string]cty.Value{}, command.Role
	if own := u.readIfThere(s.View.Abs(cmp.Or(command.Config, unitFile))); own != nil {
		for _, include := range own.includes {
			if parent := u.read(s.View.Abs(own.text(include.block["path"]))); parent != nil {
				own.included[include.label] = parent
				u.apply(parent)
			}
		}
		u.apply(own)
	}
	u.role = command.Role.Or(u.role)
	if u.backend.kind == "" {
		u.backend = u.findBackend()
	}
	u.resources = u.readState()
	return u.root
}

var unitTargets view.Memo[target.Target]

// LocateUnits returns the target of a terragrunt command.
func LocateUnits(s envdetect.Scene, command Terragrunt) target.Target {
	if command.Plan != nil {
		return locateUnits(s, command)
	}
	return envdetect.Recall(s, &unitTargets, command, func() target.Target { return locateUnits(s, command) })
}

func locateUnits(s envdetect.Scene, command Terragrunt) target.Target {
	var each []target.Target
	if command.All {
		inProduction := false // after which no other unit matters
		complete := walkFolders(s.View, s.View.Dir(), func(dir string, files []string) bool {
			if slices.Contains(files, unitFile) && isUnit(s.View, dir, files) {
				each = append(each, openUnit(s.In(s.View.Chdir(dir)), command).target())
				inProduction = s.Place(each[len(each)-1]).Tier == target.Production
			}
			return !inProduction && s.Context.Err() == nil
		})
		if !complete && !inProduction {
			each = append(each, target.Target{Doubt: tooManyFolders})
		}
	}
	if each == nil {
		return openUnit(s, command).target()
	}
	return target.All(each...)
}

// isUnit tells a unit from a terragrunt.hcl that is only there to be included.
func isUnit(v view.View, dir string, files []string) bool {
	config, err := unitFormat.Load(v, filepath.Join(dir, unitFile))
	return err != nil || config.includes != nil || config.top["terraform.source"] != nil || configFiles(files, true) != nil
}
