// Package azure finds the Azure subscription that a command would act on.
package azure

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Subscription is one that az has logged in to.
type Subscription struct {
	ID, Name  string
	IsDefault bool
}

var profileFormat = view.Decoded[struct{ Subscriptions []Subscription }](json.Unmarshal)

// Subscriptions lists those in az's profile.
func Subscriptions(v view.View) ([]Subscription, error) {
	profile, err := profileFormat.Load(v, filepath.Join(cmp.Or(v.Getenv("AZURE_CONFIG_DIR"), v.Home(".azure")), "azureProfile.json"))
	return profile.Subscriptions, err
}

var defaultFact = view.TextFact("az subscription")

// WithDefault returns v once `az account set` has chosen a subscription by id or name.
func WithDefault(v view.View, subscription string) view.View {
	return defaultFact.Set(v, "", subscription)
}

// CLI returns the target of az, given the id or name that its arguments hold, if any.
func CLI(s envdetect.Scene, chosen envdetect.Setting) target.Target {
	if switched, ok := defaultFact.Get(s.View, ""); ok {
		chosen = chosen.Or(envdetect.Setting{Value: switched, Source: "set earlier in this line"})
	}
	all, err := Subscriptions(s.View)
	for _, sub := range all {
		isNamed := strings.EqualFold(chosen.Value, sub.ID) || strings.EqualFold(chosen.Value, sub.Name)
		if chosen.Value == "" && sub.IsDefault || chosen.Value != "" && isNamed {
			source := cmp.Or(chosen.Source, "az's default")
			t := target.Of(target.AzureSubscription, strings.ToLower(sub.ID), source).With(target.AzureSubscription, sub.Name, source)
			t.Label = sub.Name + " → " + sub.ID
			return t
		}
	}
	switch {
	case chosen.Value != "":
		return target.Of(target.AzureSubscription, chosen.Value, chosen.Source)
	case s.View.Remote() != nil:
		return s.Here()
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return target.Target{Doubt: "azureProfile.json cannot be read; az login writes it anew"}
	}
	return target.Target{}
}

// Ambient returns the target of Terraform's provider, given the subscription that its block names, if any.
func Ambient(s envdetect.Scene, subscription envdetect.Setting) target.Target {
	return CLI(s, subscription.Or(s.Env("ARM_SUBSCRIPTION_ID")))
}
