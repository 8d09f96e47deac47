package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/server/approval"
	"prodgate/server/audit"
)

// An inventory is what is known to exist in one environment. A grant for anything else may silently lift nothing.
type inventory struct {
	environment string
	rules       *envmap.Map
	names       []approval.Name
	// operations are those of the stops that the log has there.
	operations []string
}

// takeInventory asks the map, this machine's configuration and the log.
func takeInventory(ctx context.Context, environment string) *inventory {
	judge, request := classifier.New(), callerRequest(nil)
	request.Offline = true
	scene := judge.Scene(ctx, request)
	k := &inventory{environment: environment, rules: scene.Map}
	add := func(place target.Place) {
		if place.Name() == environment {
			k.names = append(k.names, approval.Names(place)...)
		}
	}
	for _, c := range kube.Contexts(scene.View) {
		add(scene.Place(kube.Target(scene, kube.Settings{Context: envdetect.Setting{Value: c.Name}})))
	}
	for _, profile := range aws.Profiles(scene) {
		add(scene.Place(aws.Target(scene, aws.Query{Profile: envdetect.Setting{Value: profile.Name}})))
	}
	for _, current := range judge.Status(ctx, request).Targets {
		add(current.Place)
	}
	for _, kind := range approval.Kinds() {
		for _, entry := range scene.Map.Entries(kind) {
			if entry.Environment.Name == environment && !strings.Contains(entry.Value, "*") {
				k.names = append(k.names, approval.NameOf(target.Clue{Kind: kind, Value: entry.Value}))
			}
		}
	}
	const latestStops = 1000
	logged, _ := stoppedEffects(audit.Filter{Environment: environment}, latestStops) // without the log, less is known
	for _, e := range logged {
		if e.Environment == environment && e.Hint == "" {
			k.names, k.operations = append(k.names, e.Names...), append(k.operations, e.Operation)
		}
	}
	slices.Sort(k.names)
	return k
}

// checkEnvironment catches a misspelt name.
func (k *inventory) checkEnvironment() error {
	names := append(environmentNames(k.rules), target.Production.String()) // the last is what names alone decide
	if slices.Contains(names, k.environment) || len(k.operations) > 0 && k.environment != target.Unknown.String() {
		return nil
	}
	return fmt.Errorf("the map here has no environment %q; choose one of %s, or run this in the project's folder",
		k.environment, strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
}

// resolve gives a target its kind. One that cannot be looked up from here is taken on trust if its kind is given.
func (k *inventory) resolve(typed string) (approval.Name, error) {
	typed = redact.Visible(redact.Secrets(strings.TrimSpace(typed)))
	clue := approval.Name(typed).Clue()
	var found []approval.Name
	for _, kind := range approval.Kinds() {
		candidate := target.Clue{Kind: kind, Value: clue.Value}
		if kind == target.Host {
			candidate.Value = strings.ToLower(candidate.Value)
		}
		entry, mapped := k.rules.Match(candidate)
		exists := slices.Contains(k.names, approval.NameOf(candidate)) || mapped && entry.Environment.Name == k.environment
		if exists && cmp.Or(clue.Kind, kind) == kind {
			found = append(found, approval.NameOf(candidate))
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return "", fmt.Errorf("%q names more than one thing in %s; choose one of %v", clue.Value, k.environment, found)
	}
	problem := fmt.Sprintf("neither the map, this machine nor the log has %q in %s%s", typed, k.environment, k.nearest(clue))
	switch clue.Kind {
	case "":
		return "", fmt.Errorf("%s; if it is right, give its kind, as in namespace:%s or database:%[2]s", problem, clue.Value)
	case target.KubeContext, target.AWSProfile: // all that exist are in this machine's files
		return "", fmt.Errorf("%s; prodgate status shows where each leads", problem)
	}
	warn("Check the spelling: %s.", problem)
	return approval.NameOf(clue), nil
}

// nearest returns a remark on the known name that is most like clue, or "".
func (k *inventory) nearest(clue target.Clue) string {
	byValue := map[string]approval.Name{}
	for _, name := range k.names {
		if known := name.Clue(); cmp.Or(clue.Kind, known.Kind) == known.Kind {
			byValue[known.Value] = name
		}
	}
	if len(byValue) == 0 {
		return ""
	}
	return fmt.Sprintf(" (the nearest is %s)", byValue[envmap.Nearest(clue.Value, slices.Sorted(maps.Keys(byValue)))])
}

// checkOperation can only warn, since an operation need not have been stopped before.
func (k *inventory) checkOperation(operation string) {
	met := slices.ContainsFunc(k.operations, func(logged string) bool { return approval.BeginsWith(logged, operation) })
	if !met && len(k.operations) > 0 {
		warn("Check the spelling: no stop in %s was for %q (the nearest is %q). "+
			"prodgate check --json names a command's operations.", k.environment, operation, envmap.Nearest(operation, k.operations))
	}
}
