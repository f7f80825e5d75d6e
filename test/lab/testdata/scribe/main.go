// Scribe is the pod of the lab's own tests. It writes, reads and connects as it is told over HTTP.
package main

import (
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

func main() {
	handle("/write/{path...}", func(r *http.Request) (string, error) { return "", write(path(r), r.URL.Query().Has("sync")) })
	handle("/read/{path...}", func(r *http.Request) (string, error) {
		content, err := os.ReadFile(path(r))
		return string(content), err
	})
	handle("/reserve/{mebibytes}", func(r *http.Request) (string, error) {
		size, err := strconv.ParseInt(r.PathValue("mebibytes"), 10, 64)
		if err != nil {
			return "", err
		}
		file, err := os.Create("/data/reserved")
		if err != nil {
			return "", err
		}
		return "", errors.Join(syscall.Fallocate(int(file.Fd()), 0, 0, size<<20), file.Close(), os.Remove(file.Name()))
	})
	handle("/reach/{address}", func(r *http.Request) (string, error) {
		conn, err := net.DialTimeout("tcp", r.PathValue("address"), 300*time.Millisecond)
		if err != nil {
			return "", err
		}
		return "", conn.Close()
	})
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	go func() { log.Fatal(http.ListenAndServe(":8080", nil)) }()
	fmt.Println("scribe is ready")
	<-stop
}

func path(r *http.Request) string { return "/" + r.PathValue("path") }

func handle(pattern string, f func(*http.Request) (string, error)) {
	http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		answer, err := f(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_, _ = fmt.Fprint(w, answer)
	})
}

func write(path string, sync bool) error {
	if err := os.WriteFile(path, []byte("written"), 0o644); err != nil || !sync {
		return err
	}
	return errors.Join(fsync(path), fsync(filepath.Dir(path)))
}

func fsync(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
