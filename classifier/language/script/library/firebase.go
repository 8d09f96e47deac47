package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// firebase says the changes of the Admin SDKs and of Firestore's clients as those of the firebase command.
func firebase(c *Call) value {
	method, name := camel(c.method()), strings.ToLower(c.Callee.Name)
	path, product := firebasePath(c.Callee), "firestore"
	switch {
	case strings.Contains(name, "auth"):
		product = "auth"
	case strings.Contains(name, "messaging"), strings.Contains(name, "storage"):
		product = "project"
	case c.Callee.MadeBy("ref", "reference") != nil:
		product = "database"
	}
	if reference, isGiven := c.Arg(0).(*external); isGiven && path == "" { // to a batch, or a transaction
		path = firebasePath(reference)
	}
	words := []string{product + ":update", cmp.Or(path, unknown)}
	switch sense, _ := senseOf(method); {
	case method == "initializeApp":
		c.settings["firebase"] = c.Arguments
		return c.handle()
	case lexicon.Set("data toDict val").Has(method):
		return unknown
	case method == "recursiveDelete":
		words = []string{"firestore:delete", words[1], "--recursive"}
	case !sense.Alters() || strings.Contains(name, "fieldvalue") || lexicon.Set("deleteApp terminate startAt startAfter").Has(method):
		return c.handle()
	case product == "auth" && c.View.Getenv("FIREBASE_AUTH_EMULATOR_HOST") != "":
		return unknown
	case product == "database" && lexicon.Set("remove delete set").Has(method):
		words = []string{"database:remove", "/" + path}
	case product == "firestore" && method == "delete" && !view.Known(words[1]) && !strings.Contains(path, "/"):
		words = []string{"firestore:delete", unknown + "/" + unknown}
	case product == "firestore" && method == "delete":
		words[0] = "firestore:delete"
	}
	c.runs(append([]string{"firebase", "--project=" + c.firebaseProject()}, words...)...)
	return c.finished()
}

// firebasePath returns the collection, document or node through which x was reached.
func firebasePath(x *external) string {
	const steps lexicon.Set = "collection collectionGroup collection_group doc document ref reference child"
	var parts []string
	for ; x != nil; x = x.Parent {
		if x.Args != nil && steps.Has(x.Parent.Method()) {
			parts = append(parts, x.Args.Text(0))
		} else if x.Args == nil && len(parts) == 0 && (x.Method() == "[]" || x.Method() == "docs") { // an item of a query's answer
			parts = append(parts, unknown)
		}
	}
	slices.Reverse(parts)
	return strings.Trim(strings.Join(parts, "/"), "/")
}

// firebaseProject looks where the SDKs do: in the options, the service account, and the variables.
func (c *Call) firebaseProject() string {
	ofAccount := func(account value) value {
		if script.Is[string](account) || script.Is[script.Path](account) {
			account = script.ParseJSON(script.Text(c.ReadFile(script.Text(account))))
		}
		return cmp.Or(script.Field(account, "projectId", "project_id"), value(unknown))
	}
	for _, made := range []*arguments{c.client(), c.Defaults("firebase")} {
		if project := cmp.Or(made.Option("projectId", "project"), script.Field(made.Option("options"), "projectId")); project != nil {
			return script.Text(project)
		}
		if credential, ok := cmp.Or(made.Option("credential"), made.Arg(0)).(*external); ok &&
			credential.MadeBy("cert", "Certificate") != nil {
			return script.Text(ofAccount(credential.MadeBy("cert", "Certificate").Arg(0)))
		}
	}
	if file := c.View.Getenv("GOOGLE_APPLICATION_CREDENTIALS"); file != "" && ofAccount(file) != unknown {
		return script.Text(ofAccount(file))
	}
	return cmp.Or(c.View.Getenv("GOOGLE_CLOUD_PROJECT"), c.View.Getenv("GCLOUD_PROJECT"), unknown)
}
