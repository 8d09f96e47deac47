package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"prodgate/classifier/redact"
	"prodgate/envdetect/draft"
)

// An awsReader asks the person's own AWS CLI, which knows their ways of logging in, pages and waits out throttling.
type awsReader struct {
	ctx context.Context

	mu       sync.Mutex // guards accounts
	accounts map[string]*draft.Account
}

// A login is a profile, or "" for the variables' own identity, and a region, or "" for its own.
type login struct{ profile, region string }

func (as login) skips(what string, why error) {
	text := fmt.Sprintf("skipped %s as %s: %v", what, cmp.Or(as.profile, "the default identity"), why)
	warn("%s", oneLine(redact.Secrets(text), 300))
}

func (r *awsReader) call(as login, args ...string) (gjson.Result, error) {
	args = append(args, "--output=json")
	for flag, value := range map[string]string{"--profile=": as.profile, "--region=": as.region} {
		if value != "" {
			args = append(args, flag+value)
		}
	}
	command := exec.CommandContext(r.ctx, "aws", args...)
	command.Env = append(slices.Clip(environ), "AWS_RETRY_MODE=standard", "AWS_MAX_ATTEMPTS=10", "AWS_PAGER=")
	output, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.Join(strings.Fields(string(failed.Stderr)), " "))
	}
	return gjson.ParseBytes(output), err
}

// ask is call for what may be refused: the rest is still worth having.
func (r *awsReader) ask(as login, args ...string) (gjson.Result, bool) {
	answer, err := r.call(as, args...)
	if err != nil {
		as.skips(args[0]+" "+args[1], err)
	}
	return answer, err == nil
}

func (r *awsReader) update(id string, change func(*draft.Account)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.accounts[id] == nil {
		r.accounts[id] = &draft.Account{ID: id}
	}
	change(r.accounts[id])
}

func eachAtOnce[T any](items []T, do func(T)) {
	const atOnce = 6
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, item := range items {
		group.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = group.Wait() // none fails
}

// orDefault returns the profiles or regions, or else the "" that stands for the CLI's own choice.
func orDefault(names []string) []string {
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

// readAWS returns the accounts that the profiles reach or list, by id.
func readAWS(ctx context.Context, profiles, regions []string) (map[string]*draft.Account, error) {
	if _, err := exec.LookPath("aws"); err != nil {
		return nil, errors.New("the AWS CLI is not on PATH: install it, and log in")
	}
	r := &awsReader{ctx: ctx, accounts: map[string]*draft.Account{}}
	eachAtOnce(orDefault(profiles), func(profile string) {
		identity, ok := r.ask(login{profile: profile}, "sts", "get-caller-identity")
		if ok {
			r.update(identity.Get("Account").Str, func(a *draft.Account) { a.Profiles = append(a.Profiles, profile) })
		}
	})
	if len(r.accounts) == 0 {
		return nil, errors.New("no profile reaches an account: log in, and try again")
	}
	reached := map[string]login{}
	for id, account := range r.accounts {
		slices.Sort(account.Profiles)
		reached[id] = login{profile: account.Profiles[0]}
	}
	eachAtOnce(slices.Sorted(maps.Keys(reached)), func(id string) {
		warn("reading the account %s", redact.Visible(id))
		r.readOrganization(reached[id])
		for _, region := range orDefault(regions) {
			r.readServers(id, login{reached[id].profile, region})
		}
	})
	return r.accounts, ctx.Err()
}

// readOrganization keeps quiet about a refusal, which comes everywhere but in the management account and its delegates.
func (r *awsReader) readOrganization(as login) {
	roots, err := r.call(as, "organizations", "list-roots")
	if err != nil && !strings.Contains(err.Error(), "AccessDenied") && !strings.Contains(err.Error(), "AWSOrganizationsNotInUse") {
		as.skips("the organization", err)
	}
	for _, root := range roots.Get("Roots.#.Id").Array() {
		r.readUnit(as, root.Str, nil)
	}
}

func (r *awsReader) readUnit(as login, parent string, units []string) {
	members, _ := r.ask(as, "organizations", "list-accounts-for-parent", "--parent-id="+parent)
	eachAtOnce(members.Get("Accounts").Array(), func(member gjson.Result) {
		id := member.Get("Id").Str
		tagged, _ := r.ask(as, "organizations", "list-tags-for-resource", "--resource-id="+id)
		r.update(id, func(a *draft.Account) {
			a.Name, a.Units, a.Tags = member.Get("Name").Str, units, tagsIn(tagged.Get("Tags"))
		})
	})
	below, _ := r.ask(as, "organizations", "list-organizational-units-for-parent", "--parent-id="+parent)
	for _, unit := range below.Get("OrganizationalUnits").Array() {
		r.readUnit(as, unit.Get("Id").Str, append(slices.Clip(units), unit.Get("Name").Str))
	}
}

// tagsIn reads a list of keys and values, or EKS's object.
func tagsIn(listed gjson.Result) map[string]string {
	tags := map[string]string{}
	for key, tag := range listed.ForEach {
		tags[cmp.Or(tag.Get("Key").Str, key.Str)] = cmp.Or(tag.Get("Value").Str, tag.Str)
	}
	return tags
}
