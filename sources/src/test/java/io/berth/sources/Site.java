package io.berth.sources;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on loopback. A path that it has not been given is not found. */
final class Site implements AutoCloseable {
    record Request(String uri, String authorization) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();

    private final Map<String, HttpHandler> pages = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    Site() {
        this(plainServer());
    }

    Site(HttpServer server) {
        this.server = server;
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(new Request(
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders().getFirst("Authorization")));
                pages.getOrDefault(exchange.getRequestURI().getPath(), status(404))
                        .handle(exchange);
            }
        });
        server.start();
    }

    static InetSocketAddress anyPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    private static HttpServer plainServer() {
        try {
            return HttpServer.create(anyPort(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int port() {
        return server.getAddress().getPort();
    }

    String address(String path) {
        return "http://127.0.0.1:" + port() + path;
    }

    /** Returns the page's address. */
    String put(String path, HttpHandler page) {
        pages.put(path, page);
        return address(path);
    }

    /** Returns the source for a file that it serves. */
    String publish(Path archive) {
        return Samples.download(put("/" + archive.getFileName(), file(archive)), archive);
    }

    static HttpHandler file(Path file) {
        return exchange -> send(exchange, file, 1);
    }

    /** Promises the whole file, and hangs up after half of it. */
    static HttpHandler cut(Path file) {
        return exchange -> send(exchange, file, 2);
    }

    /** Sends nothing until the latch opens. */
    static HttpHandler heldBy(CountDownLatch latch, HttpHandler page) {
        return exchange -> {
            try {
                latch.await();
                page.handle(exchange);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        };
    }

    static HttpHandler status(int status) {
        return exchange -> exchange.sendResponseHeaders(status, -1);
    }

    static HttpHandler busy(String retryAfter) {
        return exchange -> {
            exchange.getResponseHeaders().add("Retry-After", retryAfter);
            status(429).handle(exchange);
        };
    }

    static HttpHandler redirect(String location) {
        return exchange -> {
            exchange.getResponseHeaders().add("Location", location);
            status(302).handle(exchange);
        };
    }

    private static void send(HttpExchange exchange, Path file, int divisor) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        exchange.sendResponseHeaders(200, bytes.length);
        exchange.getResponseBody().write(bytes, 0, bytes.length / divisor);
        exchange.getResponseBody().flush();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
