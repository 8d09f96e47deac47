package classifier

import (
	"context"

	"prodgate/envdetect/ansible"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/git"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/terraform"
)

// rehearsal has the usual tools load their tables, and the files in which they keep their targets.
const rehearsal = `aws s3 rb s3://a; kubectl delete ns a; psql -c 'DROP TABLE a'; ssh a ls; ansible a -a ls; terraform destroy
terragrunt destroy; docker compose ps; make -n; npm run a; python -c 'import os'; node -e 1; git push; rm a`

// Warm reads what a conversation's first commands would otherwise wait for. STS is asked in the background.
func (c *Classifier) Warm(ctx context.Context, request Request) {
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	scene := c.Scene(ctx, request)
	aws.Warm(scene)
	repo := git.Find(scene.View)
	var staged git.Index
	if repo != nil {
		staged, _ = repo.Index() // whoever needs it meets the error again
		repo.Head().HasContent("a")
	}
	reach.Warm(scene)
	request.Action, request.Offline = Command{Text: rehearsal}, true
	c.Judge(ctx, request)
	if repo != nil {
		repo.Strays("", staged, git.Pathspec{})
		terraform.Warm(scene, repo.Tracked)
		ansible.Warm(scene, repo.Tracked)
	}
}
