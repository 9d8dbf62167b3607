// Package client connects to an Enlaza server, or to several replicas of one.
package client

import (
	"time"

	"google.golang.org/grpc"
	_ "google.golang.org/grpc/health" // Lets the channel watch each replica's health.
	"google.golang.org/grpc/keepalive"
)

// GetInfo states the largest reply.
const maxReplyBytes = 128 << 20

// A replica that is stopping, or has no workers, gets no new calls.
const serviceConfig = `{
	"loadBalancingConfig": [{"round_robin": {}}],
	"healthCheckConfig": {"serviceName": "enlaza.v1.EntityService"}
}`

// Dial opens a channel with the settings that Enlaza needs. The options must give its credentials.
func Dial(address string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	usual := []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxReplyBytes)),
		grpc.WithDefaultServiceConfig(serviceConfig),
		// A call to a server that has vanished would otherwise wait for ever.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 20 * time.Second, Timeout: 20 * time.Second}),
	}
	return grpc.Dial(address, append(usual, options...)...)
}
