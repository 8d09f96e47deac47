package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"prodgate/classifier/redact"
	"prodgate/server/audit"
)

// describeSum gives the sum of a replay or of the audit log.
func describeSum(report audit.Report) string {
	share := 100 * float64(report.Stopped) / float64(max(report.Commands, 1))
	text := fmt.Sprintf("Stopped %d of %d commands (%.2f%%): %d to ask, %d to deny.",
		report.Stopped, report.Commands, share, report.Stopped-report.Denied, report.Denied)
	if report.Lifted+report.Ran > 0 {
		text += fmt.Sprintf("\nOf those, approvals lifted %d, and %d are known to have run.", report.Lifted, report.Ran)
	}
	if report.Damaged > 0 {
		text += fmt.Sprintf("\nDamaged lines skipped: %d", report.Damaged)
	}
	for _, rows := range []table{
		dayRows(report.Days), shareRows("By person", report.People), shareRows("By environment", report.Environments),
		causeRows(report.Causes), mapLineRows(report.MapLines),
	} {
		if len(rows) > 1 { // more than its heading
			text += "\n\n" + rows.String()
		}
	}
	return text
}

func dayRows(days []audit.Day) table {
	const maxDays, barWidth = 31, 30
	rows := table{{"By day (█ stopped, ░ passed)"}}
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
		rows.add("  "+day.Date, bar, fmt.Sprintf("%d of %d", day.Stopped, day.Commands))
	}
	return rows
}

func shareRows(heading string, shares []audit.Share) table {
	rows := table{{heading}}
	for _, share := range shares {
		var setup string
		if share.Version != "" {
			setup = faint.Render(redact.Visible("version " + share.Version + ", map " + cmp.Or(share.Map, "none")))
		}
		name := redact.Visible(cmp.Or(share.Name, "(not recorded)"))
		rows.add("  "+name, fmt.Sprintf("%d of %d stopped", share.Stopped, share.Commands),
			fmt.Sprintf("%d denied", share.Denied), fmt.Sprintf("%d lifted", share.Lifted), setup)
	}
	return rows
}

func causeRows(causes []audit.Cause) table {
	const maxCauses = 15
	rows := table{{"Stops by cause"}}
	for _, cause := range causes[:min(len(causes), maxCauses)] {
		what := cause.Operation
		if cause.Environment != "" {
			what += " in " + cause.Environment
		}
		rows.add("  "+strconv.Itoa(cause.Stops), redact.Visible(cause.Verdict), redact.Visible(cause.Class),
			redact.Visible(what), faint.Render(oneLine(cause.Example, 60)))
	}
	if rest := len(causes) - maxCauses; rest > 0 {
		rows.add(fmt.Sprintf("  and %d more, which --json lists", rest))
	}
	return rows
}

func mapLineRows(lines []audit.MapLine) table {
	rows := table{{"If these unknown targets are not production, mapping them removes the most stops"}}
	for _, line := range lines {
		rows.add("  "+strconv.Itoa(line.Stops), redact.Visible(line.Command))
	}
	return rows
}
