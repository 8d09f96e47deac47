package terraform

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"prodgate/envdetect/view"
)

// A Plan is a saved plan, read out of its archive.
type Plan struct {
	// Destroys marks a plan that was made with -destroy.
	Destroys bool
	Changes  []Change

	existing  []Resource
	backend   backend
	workspace string
	variables map[string]cty.Value
	module    *module
}

// The numbers of the fields that are read, from planfile.proto, on which Terraform and OpenTofu agree.
const (
	planVersion, planVariables, planChanges, planBackend, planMode = 1, 2, 3, 13, 17
	backendType, backendConfig, backendWorkspace                   = 1, 2, 3
	changeAddress, changeBody, changeForcedBy                      = 13, 9, 11
	bodyAction, bodyValues                                         = 1, 2
	entryKey, entryValue                                           = 1, 2
	// A DynamicValue, a Path and a Path's step each keep what matters in their first field.
	content = 1

	knownVersion, destroyMode = 3, 1
	// maxPlanSize bounds the archive, and all that is unpacked from it.
	maxPlanSize = 64 << 20
)

// actions gives each action's meaning. The last both forgets an object and creates another.
var actions = map[uint64]Action{0: "", 1: Create, 2: "", 3: Update, 5: Delete, 6: Replace, 7: Replace, 8: Forget, 9: Create}

var planFormat = view.Format[*Plan]{Describes: true, Parse: parsePlan, Binary: true, MaxSize: maxPlanSize}

// ReadPlan reads a saved plan of Terraform or OpenTofu, starting no program.
func ReadPlan(v view.View, path string) (*Plan, error) { return planFormat.Load(v, path) }

func parsePlan(_, text string) (*Plan, error) {
	files, err := unpack(text)
	if err != nil {
		return nil, err
	}
	top := parseMessage(files["tfplan"], &err)
	stored := top.message(planBackend)
	switch version := top.numbers[planVersion]; {
	case err != nil:
		return nil, err
	case version != knownVersion:
		return nil, fmt.Errorf("its format has version %d, and prodgate reads version %d", version, knownVersion)
	case stored.text(backendType) == "":
		return nil, errors.New("it names no backend")
	}
	plan := &Plan{
		Destroys: top.numbers[planMode] == destroyMode, workspace: stored.text(backendWorkspace), variables: map[string]cty.Value{},
		backend: backend{stored.text(backendType), attributesOf(stored.message(backendConfig).value()), "in the plan"},
		module:  configurationIn(files),
	}
	for _, raw := range top.strings[planVariables] {
		entry := parseMessage(raw, &err)
		plan.variables[entry.text(entryKey)] = variableValue(entry.message(entryValue).bytes(content))
	}
	for i := 0; i < len(top.strings[planChanges]) && err == nil; i++ {
		plan.addChange(parseMessage(top.strings[planChanges][i], &err))
	}
	return plan, err
}

// rootFolder is where the archive keeps the root module's files.
const rootFolder = "tfconfig/m-/"

func unpack(text string) (map[string][]byte, error) {
	archive, err := zip.NewReader(strings.NewReader(text), int64(len(text)))
	if err != nil {
		return nil, errors.New("it is not a plan's archive, or is encrypted")
	}
	files, room := map[string][]byte{}, uint64(maxPlanSize)
	for _, file := range archive.File {
		if file.Name != "tfplan" && !strings.HasPrefix(file.Name, rootFolder) {
			continue
		}
		if file.UncompressedSize64 > room {
			return nil, fmt.Errorf("it unpacks to more than the limit of %d MiB", maxPlanSize>>20)
		}
		room -= file.UncompressedSize64
		reader, err := file.Open() // which fails past the declared size
		if err == nil {
			files[file.Name], err = io.ReadAll(reader)
		}
		if err != nil {
			return nil, errDamaged
		}
	}
	if files["tfplan"] == nil {
		return nil, errors.New("its archive holds no plan")
	}
	return files, nil
}

func configurationIn(files map[string][]byte) *module {
	var names []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		names = append(names, strings.TrimPrefix(path, rootFolder))
	}
	m := newModule()
	for _, name := range configFiles(names, true) {
		if file, err := parseModule("the plan's "+name, string(files[rootFolder+name])); err != nil {
			m.unread = "the plan's configuration cannot be read (" + err.Error() + ")"
		} else {
			m.merge(file)
		}
	}
	return m
}

// variableValue decodes a value, if it is small. Any but null comes after its type.
func variableValue(packed []byte) cty.Value {
	if len(packed) > maxValueSize {
		return cty.DynamicVal
	}
	value, err := unpackValue(packed)
	if err != nil {
		return cty.DynamicVal
	} else if typed, _ := value.([]any); len(typed) == 2 {
		value = typed[1]
	}
	return jsonValue(value)
}

func (p *Plan) addChange(entry message) {
	body, address := entry.message(changeBody), entry.text(changeAddress)
	action, known := actions[body.numbers[bodyAction]]
	switch {
	case address == "":
		*entry.err = errDamaged
	case !known:
		*entry.err = fmt.Errorf("it has an action of the unknown kind %d", body.numbers[bodyAction])
	}
	if TypeOf(address) == "" {
		return // a data source
	}
	var values [2]any
	packed := body.strings[bodyValues]
	for i := range min(len(packed), len(values)) {
		values[i] = parseMessage(packed[i], entry.err).value()
	}
	if action == Create && len(packed) == 1 {
		values = [2]any{nil, values[0]}
	}
	var forcedBy []string
	for _, path := range entry.strings[changeForcedBy] {
		if steps := parseMessage(path, entry.err).strings[content]; steps != nil {
			forcedBy = append(forcedBy, parseMessage(steps[0], entry.err).text(content))
		}
	}
	change := newChange(address, action, values[0], values[1], forcedBy)
	if action != "" {
		p.Changes = append(p.Changes, change)
	}
	if values[0] != nil {
		p.existing = append(p.existing, change.Resource)
	}
	name, _, _ := strings.Cut(change.Type, "_")
	p.module.use(name)
}
