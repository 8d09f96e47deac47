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
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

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
	top, err := parseMessage(files["tfplan"])
	if err != nil {
		return nil, err
	}
	if version := top.number(planVersion); version != knownVersion {
		return nil, fmt.Errorf("its format has version %d, and prodgate reads version %d", version, knownVersion)
	}
	plan := &Plan{Destroys: top.number(planMode) == destroyMode, variables: map[string]cty.Value{}, module: newModule()}
	plan.addConfiguration(files)
	err = errors.Join(plan.addBackend(top), plan.addVariables(top), plan.addChanges(top))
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

func (p *Plan) addConfiguration(files map[string][]byte) {
	var names []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		names = append(names, strings.TrimPrefix(path, rootFolder))
	}
	for _, name := range configFiles(names, true) {
		if file, err := parseModule("the plan's "+name, string(files[rootFolder+name])); err != nil {
			p.module.unread = "the plan's configuration cannot be read (" + err.Error() + ")"
		} else {
			p.module.merge(file)
		}
	}
}

func (p *Plan) addBackend(top message) error {
	b, err := top.message(planBackend)
	if err != nil || b.text(backendType) == "" {
		return errors.New("it names no backend")
	}
	config, err := decodeValue(b.bytes(backendConfig))
	p.backend, p.workspace = backend{b.text(backendType), attributesOf(config), "in the plan"}, b.text(backendWorkspace)
	return err
}

func (p *Plan) addVariables(top message) error {
	for _, raw := range top.all(planVariables) {
		entry, err := parseMessage(raw)
		if err != nil {
			return err
		}
		wrapped, err := entry.message(entryValue)
		if err != nil {
			return err
		}
		p.variables[entry.text(entryKey)] = variableValue(wrapped.bytes(content))
	}
	return nil
}

// variableValue decodes a value that comes with its type, if it is small and shallow.
func variableValue(packed []byte) cty.Value {
	if len(packed) > maxValueSize {
		return cty.DynamicVal
	}
	// cty sizes collections by their headers, so first see that these tell the truth.
	if _, err := unpackValue(packed); err != nil {
		return cty.DynamicVal
	}
	value, err := ctymsgpack.Unmarshal(packed, cty.DynamicPseudoType)
	if err != nil {
		return cty.DynamicVal
	}
	return value
}

func (p *Plan) addChanges(top message) error {
	for _, raw := range top.all(planChanges) {
		entry, err := parseMessage(raw)
		if err != nil {
			return err
		}
		if err := p.addChange(entry); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) addChange(entry message) error {
	body, err := entry.message(changeBody)
	address := entry.text(changeAddress)
	if err != nil || address == "" {
		return errDamaged
	}
	action, known := actions[body.number(bodyAction)]
	if !known {
		return fmt.Errorf("it has an action of the unknown kind %d", body.number(bodyAction))
	}
	if TypeOf(address) == "" {
		return nil // a data source
	}
	var values [2]any
	packed := body.all(bodyValues)
	for i := range min(len(packed), len(values)) {
		if values[i], err = decodeValue(packed[i]); err != nil {
			return err
		}
	}
	if action == Create && len(packed) == 1 {
		values = [2]any{nil, values[0]}
	}
	change := newChange(address, action, values[0], values[1], forcingAttributes(entry))
	if action != "" {
		p.Changes = append(p.Changes, change)
	}
	if values[0] != nil {
		p.existing = append(p.existing, change.Resource)
	}
	name, _, _ := strings.Cut(change.Type, "_")
	p.module.use(name)
	return nil
}

func forcingAttributes(entry message) []string {
	var names []string
	for _, raw := range entry.all(changeForcedBy) {
		if path, err := parseMessage(raw); err == nil && path.all(content) != nil {
			if step, err := parseMessage(path.all(content)[0]); err == nil {
				names = append(names, step.text(content))
			}
		}
	}
	return names
}
