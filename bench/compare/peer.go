package main

import (
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

//go:embed peer.py
var peerScript string

// A peer is a Python process that runs peer.py.
type peer struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

// arguments are a Python function's, by keyword.
type arguments map[string]any

func startPeer(python string) (*peer, error) {
	process := exec.Command(python, "-c", peerScript)
	process.Stderr = os.Stderr
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &peer{process, requests, json.NewDecoder(replies)}, process.Start()
}

// call runs a function of the script, and decodes what it returns into reply.
func (p *peer) call(operation string, args arguments, reply any) error {
	err := json.NewEncoder(p.requests).Encode(map[string]any{"operation": operation, "arguments": args})
	if err == nil {
		err = p.replies.Decode(reply)
	}
	if err != nil {
		return fmt.Errorf("no answer to %q from %s, which needs POT and threadpoolctl: %w", operation, p.process.Path, err)
	}
	return nil
}

// stop ends the script's input, and waits for it to exit.
func (p *peer) stop() error {
	p.requests.Close()
	return p.process.Wait()
}

// An array travels as its bytes, since decimal text would take longer than most solves.
type array []float64

// MarshalJSON implements [json.Marshaler].
func (a array) MarshalJSON() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []float64(a))
	if err != nil {
		return nil, err
	}
	return json.Marshal(raw)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (a *array) UnmarshalJSON(text []byte) error {
	var raw []byte
	if err := json.Unmarshal(text, &raw); err != nil {
		return err
	}
	*a = make(array, len(raw)/8)
	_, err := binary.Decode(raw, binary.LittleEndian, []float64(*a))
	return err
}
