package script

import (
	"slices"
	"strings"
)

// googleCloud evaluates the commonest calls of the Python clients for BigQuery and Cloud Storage.
func googleCloud(c *call) value {
	run := func(projectFlag string, words ...string) value {
		if project := textOf(c.callee.firstCall().option("project")); project != "" {
			words = slices.Insert(words, 1, projectFlag+"="+project)
		}
		c.run(c.node, words...)
		return unknown
	}
	method, first := c.callee.method(), textOf(c.arg(0))
	bucket, isStorage := c.callee.madeBy("bucket", "get_bucket"), strings.Contains(c.callee.name, ".storage.")
	switch isQuery := strings.Contains(c.callee.name, ".bigquery."); {
	case isQuery && strings.HasPrefix(method, "query"):
		return run("--project_id", "bq", "query", first)
	case isQuery && (method == "delete_table" || method == "delete_dataset"):
		return run("--project_id", "bq", "rm", first)
	case !isStorage || bucket == nil:
	case method == "delete" && c.callee.parent.args == bucket:
		return run("--project", "gcloud", "storage", "buckets", "delete", "gs://"+textOf(bucket.arg(0)))
	case method == "delete":
		return run("--project", "gcloud", "storage", "rm", "gs://"+textOf(bucket.arg(0))+"/"+unknown)
	case strings.HasPrefix(method, "upload_"):
		return run("--project", "gcloud", "storage", "cp", "-", "gs://"+textOf(bucket.arg(0))+"/"+unknown)
	}
	return c.unreadLibrary()
}
