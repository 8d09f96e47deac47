package library

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script"
)

// googleCloud evaluates the commonest calls of the clients for BigQuery and Cloud Storage.
func googleCloud(c *Call) value {
	if strings.Contains(c.Callee.Name, ".firestore") {
		return firebase(c)
	}
	run := func(projectFlag string, words ...string) value {
		if project := script.Text(c.Callee.FirstCall().Option("project", "projectId")); project != "" {
			words = slices.Insert(words, 1, projectFlag+"="+project)
		}
		c.Run(c.Node, words...)
		return unknown
	}
	method, first := c.Callee.Method(), script.Text(c.Arg(0))
	bucket, isStorage := c.Callee.MadeBy("bucket", "get_bucket", "list_blobs"), strings.Contains(c.Callee.Name, "storage")
	switch isQuery := strings.Contains(c.Callee.Name, "bigquery"); {
	case isQuery && strings.HasPrefix(method, "query"):
		return run("--project_id", "bq", "query", first)
	case isQuery && (method == "delete_table" || method == "delete_dataset"):
		return run("--project_id", "bq", "rm", first)
	case !isStorage || bucket == nil:
	case method == "deleteFiles":
		return run("--project", "gcloud", "storage", "rm", "-r", "gs://"+script.Text(bucket.Arg(0))+"/"+script.Text(c.Option("prefix"))+"**")
	case method == "delete" && c.Callee.Parent.Args == bucket:
		return run("--project", "gcloud", "storage", "buckets", "delete", "gs://"+script.Text(bucket.Arg(0)))
	case method == "delete":
		return run("--project", "gcloud", "storage", "rm", "gs://"+script.Text(bucket.Arg(0))+"/"+unknown)
	case strings.HasPrefix(method, "upload"):
		return run("--project", "gcloud", "storage", "cp", "-", "gs://"+script.Text(bucket.Arg(0))+"/"+unknown)
	}
	return c.unreadLibrary()
}
