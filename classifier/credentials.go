package classifier

import (
	"context"
	"slices"
	"strconv"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/database"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Credentials are those of a shell that are to be kept from code that is not read.
type Credentials struct {
	Shell    view.View
	AWS      aws.Selection
	Contexts []string
	// Databases names the variables that hold a connection string.
	Databases []string
	// mapped is the place of one that the map's withhold chose, if it chose any.
	mapped *target.Place
}

// ProfileName returns the words for an AWS profile.
func ProfileName(name string) string { return presentable("AWS profile " + strconv.Quote(name)) }

// ContextName returns the words for a Kubernetes context.
func ContextName(name string) string { return presentable("context " + strconv.Quote(name)) }

// Names returns the words for each of the credentials.
func (c Credentials) Names() (names []string) {
	if c.AWS.Variables {
		names = append(names, "the exported AWS keys")
	}
	for _, profile := range c.AWS.Profiles {
		names = append(names, ProfileName(profile))
	}
	for _, name := range c.Contexts {
		names = append(names, ContextName(name))
	}
	for _, name := range c.Databases {
		names = append(names, presentable("$"+name))
	}
	return names
}

func withholdsAny(m *envmap.Map) bool {
	return slices.ContainsFunc(m.Environments, func(e *envmap.Environment) bool { return e.Withhold })
}

func isWithheld(m *envmap.Map, place target.Place) bool {
	environment := m.Environment(place.Name())
	return environment != nil && environment.Withhold
}

// credentialsIn returns what the map withholds, and with productionAWS all of production's AWS credentials too.
func credentialsIn(scene envdetect.Scene, productionAWS bool) Credentials {
	c := Credentials{Shell: scene.View}
	byMap := func(place target.Place) bool {
		chosen := isWithheld(scene.Map, place)
		if chosen && c.mapped == nil {
			c.mapped = &place
		}
		return chosen
	}
	c.AWS = aws.Select(scene, func(t target.Target, unanswered bool) bool {
		place := scene.Place(t)
		return byMap(place) || productionAWS && place.Tier == target.Production || unanswered && place.Tier == target.Unknown
	})
	if !withholdsAny(scene.Map) {
		return c
	}
	for _, entry := range kube.Contexts(scene.View) {
		chosen := envdetect.Setting{Value: entry.Name, Source: "in the kubeconfig"}
		if byMap(scene.Place(kube.Target(scene, kube.Settings{Context: chosen}))) {
			c.Contexts = append(c.Contexts, entry.Name)
		}
	}
	for _, name := range scene.View.Names() {
		if value := scene.View.Getenv(name); database.IsConnectionString(value) && byMap(scene.Place(database.Target(scene, value, name))) {
			c.Databases = append(c.Databases, name)
		}
	}
	return c
}

// Withheld has the words for the credentials that code which is not read does not get.
type Withheld struct {
	// Always are those that the map withholds. InsteadOfAsking are the further ones that go where a line would ask for them.
	Always          []string `json:"always,omitempty"`
	InsteadOfAsking []string `json:"instead_of_asking,omitempty"`
}

// Withheld says what is withheld in the request's shell. It reads no Action.
func (c *Classifier) Withheld(ctx context.Context, request Request) (withheld Withheld) {
	scene := c.Scene(ctx, request)
	if scene.Map.Mode == envmap.Observe {
		return withheld
	}
	if withholdsAny(scene.Map) {
		withheld.Always = credentialsIn(scene, false).Names()
	}
	if scene.Place(aws.Target(scene, aws.Query{})).Tier == target.Production {
		isListed := func(name string) bool { return slices.Contains(withheld.Always, name) }
		withheld.InsteadOfAsking = slices.DeleteFunc(credentialsIn(scene, true).Names(), isListed)
	}
	return withheld
}
