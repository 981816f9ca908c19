//go:build darwin || freebsd || netbsd

package cache

import "syscall"

func getStatTimes(stat *syscall.Stat_t) (modTime, changeTime int64) {
	return stat.Mtimespec.Nano(), stat.Ctimespec.Nano()
}
