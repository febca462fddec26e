// Command research shows a host's whole use of tasks/client. It runs one search on the fleet that the environment
// names, and prints the cards that a host would show.
//
//	go run ./examples/research "bedside speaker dimensions"
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: research QUERY")
	}
	if err := research(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func research(ctx context.Context, query string) error {
	refleet, err := client.FromEnv()
	if err != nil {
		return err
	}
	defer refleet.Close()

	doc, err := refleet.Research(ctx, evidence.Request{
		Intent: evidence.IntentRestore,
		Text:   query,
		Locale: evidence.English,
		Plan:   evidence.Plan{Queries: []evidence.Query{{Purpose: evidence.PurposeIdentify, Query: query, Count: 3}}},
	})
	if err != nil {
		return err
	}
	fmt.Println(doc.ID, doc.Status)
	for _, item := range doc.Items {
		fmt.Printf("%s %s %s %q\n", item.ID, item.Kind, item.Status, item.Title)
	}
	for _, unknown := range doc.Unknowns {
		fmt.Printf("unknown: %q\n", unknown)
	}
	return nil
}
