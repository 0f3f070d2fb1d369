package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookwright-dev/hookwright/internal/journal"
)

// server is a running `hookwright serve`.
type server struct {
	process     *exec.Cmd
	host, token string
}

func (s *site) serve(program string) (*server, error) {
	cmd := exec.Command(program, "serve", "--addr", "127.0.0.1:0", "--db", os.Getenv("HOOKWRIGHT_BENCH_DB"))
	cmd.Dir, cmd.Env, cmd.Stderr = s.project, s.env, os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	var link string
	if _, err := fmt.Fscanf(bufio.NewReader(out), "Dashboard %s", &link); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	host, token, _ := strings.Cut(strings.TrimPrefix(link, "http://"), "/?token=")
	return &server{cmd, host, token}, nil
}

// call posts the body, or without one gets the path.
func (s *server) call(path string, body []byte) (time.Duration, error) {
	request, err := http.NewRequest(http.MethodGet, "http://"+s.host+path, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	if request.Header.Set("Authorization", "Bearer "+s.token); body != nil {
		request.Method = http.MethodPost
	}
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, response.Status)
	}
	return time.Since(start), err
}

// ingest posts count records, spread over a period that ends now, from four senders at once.
func (s *server) ingest(count, batch int, period time.Duration) (row []string, last journal.Record, err error) {
	const perSession = 250
	h, start := history{rand.New(rand.NewPCG(uint64(count), 5)), "/srv"}, time.Now().Add(-period)
	bodies := make([][]byte, count/batch)
	for i := range count {
		last = h.call(start.Add(period/time.Duration(count)*time.Duration(i)), count+i/perSession)
		last.Sender = "developer" + strconv.Itoa(i/perSession%1000)
		bodies[i/batch] = append(last.AppendJSON(bodies[i/batch]), '\n')
	}
	var senders errgroup.Group
	var next atomic.Int64
	answers := make(times, len(bodies))
	start = time.Now()
	for range 4 {
		senders.Go(func() (err error) {
			for i := next.Add(1) - 1; err == nil && i < int64(len(bodies)); i = next.Add(1) - 1 {
				answers[i], err = s.call("/events", bodies[i])
			}
			return err
		})
	}
	if err := senders.Wait(); err != nil {
		return nil, last, err
	}
	rate := func() string { return fmt.Sprintf("%.0f", float64(count)/time.Since(start).Seconds()) }
	stored := rate()
	err = s.awaitIndex()
	return []string{strconv.Itoa(count), strconv.Itoa(batch), ms(answers.p50()), stored, rate()}, last, err
}

// awaitIndex posts one more event, and waits for its session's page.
func (s *server) awaitIndex() error {
	session := strconv.FormatInt(time.Now().UnixNano(), 10)
	if _, err := s.call("/events", fmt.Appendf(nil, `{"type": "marker", "session_id": %q}`, session)); err != nil {
		return err
	}
	for deadline := time.Now().Add(15 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if _, err := s.call("/session?id="+session, nil); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// stall opens browsers that follow the changes, or ask for many pages, and never read an answer.
func (s *server) stall(browsers int) (connections []net.Conn, err error) {
	for i := range browsers {
		c, err := net.Dial("tcp", s.host)
		if err != nil {
			return connections, err
		}
		connections = append(connections, c)
		request := "GET %s?token=" + s.token + " HTTP/1.1\r\nHost: " + s.host + "\r\n\r\n"
		requests := fmt.Sprintf(request, "/changes")
		if i%25 == 0 {
			requests = strings.Repeat(fmt.Sprintf(request, "/"), 100)
		}
		if _, err := io.WriteString(c, requests); err != nil {
			return connections, err
		}
	}
	time.Sleep(5 * time.Second) // Their buffers fill.
	return connections, nil
}

func (s *server) timePage(path string) (t times, err error) {
	t = make(times, 9)
	for i := 0; i < len(t) && err == nil; i++ {
		t[i], err = s.call(path, nil)
	}
	return t, err
}

func benchServe(b *bench) error {
	program, err := b.program("cmd/hookwright")
	if err != nil {
		return err
	}
	site, err := b.newSite()
	if err != nil {
		return err
	}
	defer os.RemoveAll(site.home)
	s, err := site.serve(program)
	if err != nil {
		return err
	}
	count := b.scale(1_000_000)
	err = errors.Join(s.measure(count), s.process.Process.Signal(os.Interrupt), s.process.Wait())
	used := s.process.ProcessState.UserTime() + s.process.ProcessState.SystemTime()
	fmt.Printf("The server used %.1f s of CPU time in all.\n\n", used.Seconds())
	return err
}

func (s *server) measure(count int) error {
	filled, last, err := s.ingest(count, 1000, 90*24*time.Hour)
	if err != nil {
		return err
	}
	turns, _, err := s.ingest(count/50, 20, time.Hour)
	if err != nil {
		return err
	}
	singles, _, err := s.ingest(count/500, 1, time.Hour)
	if err != nil {
		return err
	}
	table([]string{"Events", "In each post", "Answer, p50", "Acknowledged a second", "Also indexed, a second"}, filled, turns, singles)

	rows := [][]string{{"Page", "p50", "Slowest of 9"}}
	for _, path := range []string{
		"/", "/?decision=deny", "/?text=git", "/?text=TestCase4711", "/?text=no+such+text", "/?text=zq", "/?file=*.sql&tool=edit", "/?sender=developer7",
		"/?until=30d&project=project3", "/?host=codex&tool=edit", "/?text=npm+run&tool=read", "/sessions", "/sessions?project=none",
		"/session?id=" + url.QueryEscape(last.Session), "/charts", "/charts?last=90d", "/doctor", "/vet",
	} {
		t, err := s.timePage(path)
		if err != nil {
			return err
		}
		rows = append(rows, []string{"`" + path + "`", ms(t.p50()), ms(t.percentile(100))})
	}
	table(rows...)
	return s.measureStalls(count / 20)
}

func (s *server) measureStalls(count int) error {
	rows := [][]string{{"Stalled browsers", "Acknowledged a second", "`/`, p50"}}
	for i, browsers := range []int{0, 50} {
		stalled, err := s.stall(browsers)
		ingested, _, ingestErr := s.ingest(count+1000*i, 1000, time.Hour)
		page, pageErr := s.timePage("/")
		for _, c := range stalled {
			c.Close()
		}
		if err := errors.Join(err, ingestErr, pageErr); err != nil {
			return err
		}
		rows = append(rows, []string{strconv.Itoa(browsers), ingested[3], ms(page.p50())})
	}
	table(rows...)
	return nil
}
