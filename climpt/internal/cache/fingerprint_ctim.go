//go:build linux || openbsd || dragonfly || solaris

package cache

import "syscall"

func getStatTimes(stat *syscall.Stat_t) (modTime, changeTime int64) {
	return stat.Mtim.Nano(), stat.Ctim.Nano()
}
