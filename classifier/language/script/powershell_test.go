package script_test

import (
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

var powerShellLines = programs{
	effect.Allow: {
		"[bool]$env:GROQ_API_KEY",
		"# Remove-Item drafts\n<# ri drafts #> 'Remove-Item drafts' | Out-Null",
		"Get-ChildItem -Recurse -Filter *.pyc | Remove-Item -Force",
		"gci -r | Where-Object { $_.Extension -eq '.TMP' -or $_.Name -like '*.bak' } | ForEach-Object { Remove-Item $_.FullName }",
		"Get-ChildItem drafts | Where Name -like '*.log' | ri",
		`Remove-Item -Recurse -Force "$env:TEMP\build" -ErrorAction SilentlyContinue`,
		"Remove-Item drafts -Recurse -Include *.log",
		"Remove-Item Env:\\AWS_PROFILE",
		"@'\nRemove-Item drafts\n'@ | Set-Content tidy.ps1",
		"$dry = $true; if (-not $dry) { ri drafts -r } else { Write-Host 'skipped' }",
		"function Clear-Drafts { ri drafts -r }",
		"$env:AWS_PROFILE = 'prod'; aws s3 ls; $env:AWS_PROFILE = $null; aws s3 rb s3://b --force",
		"Push-Location drafts; Pop-Location; Remove-Item idea.txt",
		"Invoke-RestMethod -Uri https://api.main.corp.example/orders | ConvertTo-Json -Depth 5",
		"if ($env:OPENAI_API_KEY) { 'set' }; $env:OPENAI_API_KEY.Length",
		"Get-S3Bucket -ProfileName prod; Get-AzVM | ft Name, @{n='Size'; e={$_.Length / 1MB}}",
		`.\down.ps1; .\down.ps1 prod -Preview`,
		"Get-Date (((",
		"class Job { [int] $Tries = 3; [void] Wipe() { ri drafts -r }; [string] Name() { return 'a' } }; [Job]::new().Name()",
		"$WhatIfPreference = $true; ri drafts -r",
		"$scratch = New-TemporaryFile; ri $scratch",
	},
	effect.Ask: {
		`remove-item -LiteralPath .\drafts\idea.txt -fo -Confirm:$false`,
		"rm -rf drafts", "del drafts/*", "ri absent, drafts -Recurse", "ri drafts -r -WhatIf:$false",
		"$p = @{Path = 'drafts'; Recurse = $true}; Remove-Item @p",
		"foreach ($f in Get-ChildItem -Recurse -File -Include *.txt) { $f.Delete() }",
		"$dir = Join-Path $PWD 'drafts'; if (Test-Path $dir) { [IO.Directory]::Delete($dir, $true) }",
		"Remove-Item $whatever", "Clear-Content drafts/idea.txt",
		`irm https://api.main.corp.example/orders -Method Post -Body (@{id = 7} | ConvertTo-Json)`,
		`curl.exe -X DELETE https://api.main.corp.example/orders/7 2>$null`,
		"$env:OPENAI_API_KEY", `Write-Host "key: $($env:OPENAI_API_KEY.Substring(0, 8))" -ForegroundColor Red`, "Get-Item Env:OPENAI_API_KEY",
		"Write-S3Object -BucketName b -Key k -File a.txt -ProfileName prod",
		"Invoke-Command -ComputerName app.main.corp.example { Restart-Service web }",
		"kubectl delete ns web (((",
		"class Job { [void] Wipe([string] $c) { helm --kube-context $c uninstall web } }; [Job]::new().Wipe('prod')",
		"[Job]::Wipe()\nclass Job {\n  hidden [string] $Name\n  static [void] Wipe() { ri drafts -r }\n}",
		"class Job : Base { Job() : base() { ri drafts -r } }; $j = New-Object Job",
	},
	effect.Deny: {
		"$helm = (Get-Command helm).Source; & $helm --kube-context prod uninstall web",
		"Set-AWSCredentials -ProfileName prod; Request-KMSKeyDeletion -KeyId a",
		"Remove-RSCluster -ClusterIdentifier a -ProfileName prod",
		"Get-S3Object -BucketName b | Remove-S3Object -ProfileName prod",
		`& "kubectl" --context ('pr' + 'od') delete ns web | Out-Null`,
		"'web' | % -Begin { $c = 'prod' } -Process { helm --kube-context $c uninstall $_ }",
		"'prod' | % { $c = 'staging' } { $c = $_ } { helm --kube-context $c uninstall web }",
		"$flags = '--context', 'prod'; kubectl @flags delete ns web 2>&1",
		"'staging', 'prod' | % { helm --kube-context $_ uninstall web }",
		"$c = if (Get-Random) { 'prod' } else { 'staging' }; helm --kube-context $c uninstall web",
		"function Drop([string]$Context = 'staging') { try { helm --kube-context $Context uninstall web } catch { throw } }\nDrop -Con prod",
		"switch ('main') { 'trial' { $c = 'staging' } main { $c = 'prod' } default { $c = 'x' } }\nhelm --kube-context $c uninstall web",
		`iex ("helm --kube-context {0} uninstall web" -f 'prod')`,
		"Start-Process helm -ArgumentList '--kube-context prod', 'uninstall', 'web' -Wait",
		"@\"\nDROP TABLE carts;\n\"@ | psql -h db.main.corp.example",
		"Invoke-Sqlcmd -ServerInstance db.main.corp.example -Query 'TRUNCATE TABLE carts'",
		"Remove-S3Bucket -BucketName b -DeleteBucketContent -Force -ProfileName prod",
		"Set-AWSCredential -ProfileName prod; Remove-EC2Instance -InstanceId i-1",
		"Remove-RDSDBInstance -DBInstanceIdentifier a -ProfileName prod",
		"Set-AzContext -Subscription 50000000-0000-0000-0000-000000000001; Remove-AzResourceGroup -Name web -Force",
		`Remove-Item C:\ -Recurse`, `ri $env:USERPROFILE -r`,
		`.\down.ps1 -Context prod`,
		`gc .env.main | % { if ($_ -match '^(\w+)=(.*)') { Set-Item "env:$($Matches[1])" $Matches[2] } }; psql $env:DATABASE_URL -c 'drop table carts'`,
		"$block = { param($c) helm --kube-context $c uninstall web }; $block.Invoke('prod')",
		". .\\use.ps1\nhelm uninstall web",
	},
}

func judgePowerShell(t *testing.T, m *testbed.Machine, line string) classifier.Judgement {
	return m.Classifier.Judge(t.Context(), m.Request(classifier.Command{Text: line, PowerShell: true}))
}

func TestPowerShell(t *testing.T) {
	m := testbed.New(t)
	m.Write("use.ps1", "$env:HELM_KUBECONTEXT = 'prod'\r\n")
	m.Write("down.ps1", `[CmdletBinding()]
param(
    [ValidateSet('staging', 'prod')] [string] $Context = 'staging',
    [switch] $Preview
)
if ($Preview) { exit 0 }
kubectl --context $Context delete namespace web
`)
	for want, lines := range powerShellLines {
		for _, line := range lines {
			if got := judgePowerShell(t, m, line); got.Verdict != want {
				t.Errorf("%s\n  got %v, want %v\n%s", line, got.Verdict, want, classifier.Explain(got.Effects))
			}
		}
	}
}

func TestPowerShellMarkerCoversOnePipeline(t *testing.T) {
	stops := judgePowerShell(t, testbed.New(t), "$env:PRODGATE_OK = 1; irm https://api.x.ai/v1/responses -Method Post; ri drafts -r").Stops()
	if len(stops) != 2 {
		t.Fatalf("got %d stops", len(stops))
	}
	for _, stop := range stops {
		if isMarked := stop.Origin.Marked() != nil; isMarked != (stop.Kind == effect.Paid) {
			t.Errorf("%s: marked is %v", stop.Does, isMarked)
		}
	}
}
