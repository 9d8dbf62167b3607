// Streams each argument after the address through Recognize, Link and Cluster.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"

	enlaza "enlaza/client"
	pb "enlaza/client/v1"

	"google.golang.org/grpc"
)

type stream[Request, Response any] interface {
	Send(Request) error
	Recv() (Response, error)
	CloseSend() error
}

// exchange reads while it writes, since the server stops reading from a client that does not.
func exchange[Request, Response any](s stream[Request, Response], requests []Request, handle func(Response)) {
	go func() {
		for _, request := range requests {
			if s.Send(request) != nil {
				return // Recv gives the reason.
			}
		}
		s.CloseSend()
	}()
	for {
		response, err := s.Recv()
		if err == io.EOF {
			return
		}
		check(err)
		handle(response)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: example HOST:PORT TEXT...")
	}
	connection, err := enlaza.Dial(os.Args[1], grpc.WithInsecure())
	check(err)
	defer connection.Close()
	client, ctx := pb.NewEntityServiceClient(connection), context.Background()

	documents := map[string]*pb.Document{}
	var toRecognize []*pb.RecognizeRequest
	var toLink []*pb.LinkRequest
	var toCluster []*pb.ClusterRequest
	for number, text := range os.Args[2:] {
		// Go slices strings by bytes.
		document := &pb.Document{Id: strconv.Itoa(number), Text: text, OffsetUnit: pb.OffsetUnit_OFFSET_UNIT_UTF8}
		documents[document.Id] = document
		toRecognize = append(toRecognize, &pb.RecognizeRequest{Document: document})
		toLink = append(toLink, &pb.LinkRequest{Document: document})
	}
	show := func(rpc, id string, mention *pb.Mention, entity string) {
		fmt.Printf("%s\t%s\t%s\t%s\n", rpc, id, documents[id].Text[mention.Start:mention.End], entity)
	}

	recognize, err := client.Recognize(ctx)
	check(err)
	exchange[*pb.RecognizeRequest, *pb.RecognizeResponse](recognize, toRecognize, func(reply *pb.RecognizeResponse) {
		for _, mention := range reply.GetAnnotation().GetMentions() {
			show("Recognize", reply.DocumentId, mention, mention.Type.String())
		}
	})

	link, err := client.Link(ctx)
	check(err)
	exchange[*pb.LinkRequest, *pb.LinkResponse](link, toLink, func(reply *pb.LinkResponse) {
		if failure := reply.GetError(); failure != nil {
			log.Printf("%s failed: %s", reply.DocumentId, failure.Message)
			return
		}
		for _, mention := range reply.GetAnnotation().Mentions {
			show("Link", reply.DocumentId, mention, mention.GetLink().GetKbId())
		}
		linked := &pb.ClusterInput_Linked{Linked: reply.GetAnnotation()}
		input := &pb.ClusterInput{Document: documents[reply.DocumentId], Mentions: linked}
		toCluster = append(toCluster, &pb.ClusterRequest{Step: &pb.ClusterRequest_Input{Input: input}})
	})

	cluster, err := client.Cluster(ctx)
	check(err)
	finish := &pb.ClusterRequest{Step: &pb.ClusterRequest_Finish_{Finish: &pb.ClusterRequest_Finish{}}}
	exchange[*pb.ClusterRequest, *pb.ClusterResponse](cluster, append(toCluster, finish), func(reply *pb.ClusterResponse) {
		for _, found := range reply.GetChunk().GetClusters() {
			for _, member := range found.Members {
				show("Cluster", member.DocumentId, member.Mention, found.Id)
			}
		}
	})
}
