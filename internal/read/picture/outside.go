package picture

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/tasks/evidence"
)

func checkProgram(path string) error {
	if !filepath.IsAbs(path) {
		return fmt.Errorf("%q is not an absolute path", path)
	}
	_, err := exec.LookPath(path)
	return err
}

func (c *Converter) outside(ctx context.Context, format *codec.Format, data []byte) (Picture, error) {
	// The program may read what Refleet cannot. Then the size is known only from its output.
	source, err := open(format, data)
	if source != nil && (err != nil || tooSmall(source)) {
		return Picture{Reason: evidence.ReasonTooSmall}, err
	}
	output, err := withTurn(ctx, inChild, MaxBytes, c.timeLimit, func(ctx context.Context) (result, error) { return c.runProgram(ctx, data) })
	if err != nil {
		return Picture{}, err
	}
	file, err := open(codec.PNG, output.PNG)
	switch {
	case err != nil:
		return Picture{}, err
	case !withinLimits(file, output.PNG):
		return Picture{}, refusal("the converter's picture is too large")
	case source == nil && tooSmall(file):
		return Picture{Reason: evidence.ReasonTooSmall}, nil
	}
	return c.saved(ctx, task{Keep: true, Measure: true}, codec.PNG, file, output.PNG)
}

// runProgram refuses the image if the program fails on it. A program that cannot start is the machine's fault.
func (c *Converter) runProgram(ctx context.Context, data []byte) (result, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	output := &cappedOutput{stop: stop}
	program := command(ctx, c.program, data, output)
	if err := program.Start(); err != nil {
		return result{}, fmt.Errorf("start the image converter: %w", err)
	}
	if err := program.Wait(); err != nil {
		return result{}, refusal(err.Error())
	}
	return result{PNG: output.bytes}, nil
}

// cappedOutput stops a program as soon as it has written more than MaxBytes.
type cappedOutput struct {
	bytes []byte
	stop  func()
}

func (o *cappedOutput) Write(p []byte) (int, error) {
	if len(o.bytes)+len(p) > MaxBytes {
		o.stop()
		return 0, errors.New("the converter wrote too much")
	}
	o.bytes = append(o.bytes, p...)
	return len(p), nil
}
