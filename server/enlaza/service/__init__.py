"""The gRPC service: conversion, streams, workers and limits."""
