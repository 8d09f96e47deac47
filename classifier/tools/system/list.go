// Package system declares the programs that administer a machine. They have no
// target of their own, so they matter only when they run on a remote host.
package system

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{
	systemctl, service, journalctl, hostnamectl, launchctl, pm2, supervisorctl, kill, reboot, crontab,
	apt, dnf, dpkg, pacman, brew, snap, pip, iptables, nft, ufw, firewalld, ip, setenforce,
	useradd, userdel, nginx, apachectl, certbot, sysctl, mount, lvremove, zfs, fdisk, sgdisk, diskutil, asr, cryptsetup, nvme,
	mdadm, smartctl, modprobe, reporters, tcpdump, ethtool, chronyc, wg, nmcli, fail2ban, monit, logrotate, openssl, phpFPM, haproxy, sshd,
	fuser, dmesg, ss, nvidiaSMI, arp, conntrack, auditctl, btrfs, tune2fs, cloudInit, listers, jcmd,
	jmap, perf, postconf, tshark,
}
