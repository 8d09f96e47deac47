package library

import (
	"slices"
	"strings"
)

// googleCloud evaluates the commonest calls of the clients for BigQuery and Cloud Storage.
func googleCloud(c *Call) value {
	run := func(program, projectFlag string, words ...string) value {
		if project := c.client().OptionText("project", "projectId"); project != "" {
			words = slices.Insert(words, 0, projectFlag+"="+project)
		}
		return c.runs(slices.Insert(words, 0, program)...)
	}
	method, bucket := c.method(), c.Callee.MadeBy("bucket", "get_bucket", "list_blobs")
	switch url := "gs://" + bucket.Text(0); {
	case c.passes(".firestore"):
		return firebase(c)
	case c.passes("bigquery") && strings.HasPrefix(method, "query"):
		return run("bq", "--project_id", "query", c.Text(0))
	case c.passes("bigquery") && (method == "delete_table" || method == "delete_dataset"):
		return run("bq", "--project_id", "rm", c.Text(0))
	case !c.passes("storage") || bucket == nil:
	case method == "deleteFiles":
		return run("gcloud", "--project", "storage", "rm", "-r", url+"/"+c.OptionText("prefix")+"**")
	case method == "delete" && c.Callee.Parent.Args == bucket:
		return run("gcloud", "--project", "storage", "buckets", "delete", url)
	case method == "delete":
		return run("gcloud", "--project", "storage", "rm", url+"/"+unknown)
	case strings.HasPrefix(method, "upload"):
		return run("gcloud", "--project", "storage", "cp", "-", url+"/"+unknown)
	}
	return c.unreadLibrary()
}
