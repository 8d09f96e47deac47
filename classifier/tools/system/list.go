// Package system declares the programs that administer a machine. They have no
// target of their own, so they matter only when they run on a remote host.
package system

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = append([]*tool.Tool{
	systemctl, service, hostnamectl, launchctl, pm2, supervisorctl, kill, reboot, crontab, monit, userdel, apachectl, certbot,
	apt, dnf, pacman, brew, snap, pip,
	iptables, nft, ufw, firewalld, setenforce, fail2ban, ip, ethtool, chronyc, wg, nmcli, tcpdump, tshark,
	mount, lvremove, zfs, mdadm, btrfs, fdisk, sgdisk, diskutil, asr, cryptsetup, nvme,
	sysctl, nvidiaSMI, auditctl, reporters, openssl, cloudInit, jcmd, jmap, perf, postconf,
}, verblessTools()...)
