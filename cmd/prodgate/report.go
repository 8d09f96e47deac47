package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"prodgate/classifier/redact"
	"prodgate/server/audit"
)

// printReport shows the sum of a replay or of the audit log.
func printReport(w io.Writer, report audit.Report) error {
	if asJSON {
		return printJSON(w, report)
	}
	for i, rows := range [][][]string{
		totalRows(report), dayRows(report.Days), shareRows("By person", report.People), shareRows("By environment", report.Environments),
		causeRows(report.Causes), mapLineRows(report.MapLines),
	} {
		if i > 0 && len(rows) < 2 {
			continue // a heading alone
		} else if i > 0 {
			rows[0][0] = "\n" + rows[0][0]
		}
		if err := printColumns(w, rows); err != nil {
			return err
		}
	}
	return nil
}

func totalRows(report audit.Report) [][]string {
	share := 100 * float64(report.Stopped) / float64(max(report.Commands, 1))
	rows := [][]string{{fmt.Sprintf("Stopped %d of %d commands (%.2f%%): %d to ask, %d to deny.",
		report.Stopped, report.Commands, share, report.Stopped-report.Denied, report.Denied)}}
	if report.Lifted+report.Ran > 0 {
		sequel := fmt.Sprintf("Of those, approvals lifted %d, and %d are known to have run.", report.Lifted, report.Ran)
		rows = append(rows, []string{sequel})
	}
	if report.Damaged > 0 {
		rows = append(rows, []string{fmt.Sprintf("Damaged lines skipped: %d", report.Damaged)})
	}
	return rows
}

func dayRows(days []audit.Day) [][]string {
	const maxDays, barWidth = 31, 30
	rows := [][]string{{"By day (█ stopped, ░ passed)"}}
	if len(days) > maxDays {
		rows[0][0] += fmt.Sprintf(", the last %d with any", maxDays)
		days = days[len(days)-maxDays:]
	}
	most := 1
	for _, day := range days {
		most = max(most, day.Commands)
	}
	cells := func(n int) int { return (n*barWidth + most - 1) / most }
	for _, day := range days {
		stopped := cells(day.Stopped)
		bar := caution.Render(strings.Repeat("█", stopped)) + faint.Render(strings.Repeat("░", cells(day.Commands)-stopped))
		rows = append(rows, []string{"  " + day.Date, bar, fmt.Sprintf("%d of %d", day.Stopped, day.Commands)})
	}
	return rows
}

func shareRows(heading string, shares []audit.Share) [][]string {
	rows := [][]string{{heading}}
	for _, share := range shares {
		var setup string
		if share.Version != "" {
			setup = faint.Render(redact.Visible("version " + share.Version + ", map " + cmp.Or(share.Map, "none")))
		}
		rows = append(rows, []string{
			"  " + redact.Visible(cmp.Or(share.Name, "(not recorded)")), fmt.Sprintf("%d of %d stopped", share.Stopped, share.Commands),
			fmt.Sprintf("%d denied", share.Denied), fmt.Sprintf("%d lifted", share.Lifted), setup,
		})
	}
	return rows
}

func causeRows(causes []audit.Cause) [][]string {
	const maxCauses = 15
	rows := [][]string{{"Stops by cause"}}
	for _, cause := range causes[:min(len(causes), maxCauses)] {
		what := cause.Operation
		if cause.Environment != "" {
			what += " in " + cause.Environment
		}
		rows = append(rows, []string{
			"  " + strconv.Itoa(cause.Stops), redact.Visible(cause.Verdict), redact.Visible(cause.Class),
			redact.Visible(what), faint.Render(oneLine(cause.Example, 60)),
		})
	}
	if rest := len(causes) - maxCauses; rest > 0 {
		rows = append(rows, []string{fmt.Sprintf("  and %d more, which --json lists", rest)})
	}
	return rows
}

func mapLineRows(lines []audit.MapLine) [][]string {
	rows := [][]string{{"If these unknown targets are not production, mapping them removes the most stops"}}
	for _, line := range lines {
		rows = append(rows, []string{"  " + strconv.Itoa(line.Stops), redact.Visible(line.Command)})
	}
	return rows
}
