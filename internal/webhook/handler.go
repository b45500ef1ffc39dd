package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	admissionv1 "k8s.io/api/admission/v1"
)

const (
	// MaxBody is the largest request: two objects of 3 MiB and their envelope.
	MaxBody = 7 << 20
	// maxValues bounds the commas and opening braces of all the requests at work.
	// Decoded and changed, a value may take a thousand times the bytes that spell it.
	maxValues = 100_000
	// Bodies above smallBody share MaxBody bytes.
	smallBody = 128 << 10
	// usualBody is the most that is set aside for a body before it arrives.
	usualBody = 32 << 10
	// patience bounds a request's wait for its body and its turn.
	patience = 3 * time.Second
)

// Handler answers AdmissionReviews. controller-runtime's own denies the pod when
// it cannot read a request, which failurePolicy Ignore does not cover. This one
// answers with an HTTP error, which it does.
type Handler struct {
	cluster   Cluster
	namespace string
	log       *slog.Logger
	metrics   *handlerMetrics

	largeBodies, values *semaphore.Weighted
	draining            atomic.Bool
}

// NewHandler returns the handler of a webhook that runs in namespace.
func NewHandler(cluster Cluster, namespace string, log *slog.Logger) *Handler {
	return &Handler{
		cluster: cluster, namespace: namespace, log: log, metrics: newHandlerMetrics(),
		largeBodies: semaphore.NewWeighted(MaxBody),
		values:      semaphore.NewWeighted(maxValues),
	}
}

// refusal is a request that gets an HTTP error instead of a review.
type refusal struct {
	status int
	reason string
}

var (
	tooLarge = &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than the limit of %d MiB", MaxBody>>20)}
	tooMany  = &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request has more than the limit of %d commas and opening braces", maxValues)}
	tooBusy  = &refusal{http.StatusServiceUnavailable, "too many requests at once"}
)

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	if h.draining.Load() {
		// The caller reconnects to another replica, rather than race our close.
		w.Header().Set("Connection", "close")
	}
	result, refused := h.serve(w, r)
	if refused != nil {
		result = resultUnread
		h.log.Warn("request not read", "reason", refused.reason, "from", r.RemoteAddr)
		w.Header().Set("Connection", "close")
		http.Error(w, refused.reason, refused.status)
	}
	h.metrics.observe(result, time.Since(start))
}

func (h *Handler) serve(w http.ResponseWriter, r *http.Request) (string, *refusal) {
	size := r.ContentLength
	switch {
	case r.Method != http.MethodPost:
		return "", &refusal{http.StatusMethodNotAllowed, "POST an AdmissionReview"}
	case size > MaxBody:
		return "", tooLarge
	case size < 0:
		size = MaxBody
	}
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	if size > smallBody {
		if h.largeBodies.Acquire(ctx, size) != nil {
			return "", tooBusy
		}
		defer h.largeBodies.Release(size)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(patience)) // only a test's writer has none
	body := bytes.NewBuffer(make([]byte, 0, min(size, usualBody)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return "", tooLarge
	} else if err != nil {
		return "", &refusal{http.StatusBadRequest, "the request's body did not arrive"}
	}
	values := int64(bytes.Count(body.Bytes(), []byte(",")) + bytes.Count(body.Bytes(), []byte("{")))
	if values > maxValues {
		return "", tooMany
	}
	if h.values.Acquire(ctx, values) != nil {
		return "", tooBusy
	}
	defer h.values.Release(values)

	version, req := readReview(body.Bytes())
	if req == nil {
		return "", &refusal{http.StatusBadRequest, "the request is not an AdmissionReview"}
	}
	response, result := h.review(ctx, req)
	w.Header().Set("Content-Type", "application/json")
	// A failed write means that the caller has gone, and admitted the pod.
	_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: version, Response: response})
	return result, nil
}
