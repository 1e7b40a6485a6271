package ingot.bmc.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.Protocol;
import ingot.secrets.Credentials;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Redfish BMC that serves a tree of resources, and misbehaves as a test tells it to. A route is a method, a space and
 * a path.
 */
final class FakeBmc {
    static final String ROOT = "/redfish/v1";
    static final String SYSTEM = ROOT + "/Systems/1";
    static final String SESSIONS = ROOT + "/SessionService/Sessions";
    static final String RESET = SYSTEM + "/Actions/Reset";
    static final String LOG_IN = "POST " + SESSIONS;
    static final String READ_SYSTEM = "GET " + SYSTEM;
    static final String PATCH_SYSTEM = "PATCH " + SYSTEM;
    static final String POST_RESET = "POST " + RESET;

    /** The resources by path. Paths have no trailing slash. */
    final Map<String, JsonObject> tree = new ConcurrentHashMap<>();

    /** The path of each open session, by its token. */
    final Map<String, String> sessions = new ConcurrentHashMap<>();

    final List<Heard> heard = new CopyOnWriteArrayList<>();
    final AtomicInteger connections = new AtomicInteger();
    final CompletableFuture<Void> hungUp = new CompletableFuture<>();
    volatile boolean takesBasic = true;
    volatile Credentials account = OnVertx.ADMIN;

    private final Map<String, Function<Heard, Answer>> quirks = new ConcurrentHashMap<>();
    private final AtomicInteger logins = new AtomicInteger();
    private final HttpServer server;
    private final boolean tls;

    record Heard(String method, String uri, MultiMap headers, JsonObject body) {
        String path() {
            return uri.replaceFirst("/$", "");
        }

        String route() {
            return method + " " + path();
        }
    }

    record Answer(int status, Map<String, String> headers, String body) {
        /** Stands for the answer that a correct BMC would give. */
        static final Answer USUAL = of(-1);

        static final Answer DROP_REQUEST = of(-2);
        static final Answer DROP_REPLY = of(-3);
        static final Answer HANG = of(-4);

        static Answer of(int status) {
            return new Answer(status, Map.of(), "");
        }

        static Answer of(int status, String singleQuoted) {
            return new Answer(status, Map.of(), singleQuoted.replace('\'', '"'));
        }

        static Answer error(int status, String messageId) {
            return of(status, "{'error': {'@Message.ExtendedInfo': [{'MessageId': '" + messageId + "'}]}}");
        }

        /** Returns a copy with the header set, or with the header removed if the value is null. */
        Answer with(String header, @Nullable String value) {
            var changed = new HashMap<>(headers);
            changed.compute(header, (same, old) -> value);
            return new Answer(status, changed, body);
        }
    }

    FakeBmc(Vertx vertx) {
        this(vertx, new HttpServerOptions());
    }

    FakeBmc(Vertx vertx, HttpServerOptions options) {
        tls = options.isSsl();
        put(ROOT, "{'Systems': <" + ROOT + "/Systems>, 'Links': {'Sessions': <" + SESSIONS + ">}}");
        put(ROOT + "/Systems", "{'Members': [<" + SYSTEM + ">]}");
        put(SYSTEM, """
                {'@odata.type': '#ComputerSystem.v1_5_0.ComputerSystem', 'PowerState': 'Off',
                 'Actions': {'#ComputerSystem.Reset': {'target': '%s'}},
                 'Boot': {'BootSourceOverrideTarget': 'None', 'BootSourceOverrideEnabled': 'Disabled',
                          'BootSourceOverrideMode': 'UEFI'}}""".formatted(RESET));
        server = OnVertx.await(vertx.createHttpServer(options)
                .exceptionHandler(error -> {})
                .connectionHandler(connection -> {
                    connections.incrementAndGet();
                    connection.exceptionHandler(error -> {}).closeHandler(hungUp::complete);
                })
                .requestHandler(request -> request.body().onSuccess(body -> serve(request, body)))
                .listen(0, "127.0.0.1"));
    }

    /** Parses JSON that is written with single quotes, and with {@code </path>} for a reference. */
    static JsonObject json(String text) {
        return new JsonObject(
                text.replaceAll("<([^>]*)>", "{'@odata.id': '$1'}").replace('\'', '"'));
    }

    BmcAddress address(String systemPath) {
        return new BmcAddress(tls ? Protocol.REDFISH : Protocol.REDFISH_HTTP, "127.0.0.1", port(), systemPath);
    }

    int port() {
        return server.actualPort();
    }

    void stop() {
        OnVertx.await(server.close());
    }

    /** Creates a resource, or merges fields into an existing one. */
    void put(String path, String fields) {
        tree.computeIfAbsent(path, same -> JsonObject.of("@odata.id", path)).mergeIn(json(fields), true);
    }

    /** Creates a collection of these members, numbered from 1, and links it from its parent. */
    void collection(String parent, String name, String... members) {
        String path = parent + "/" + name;
        put(parent, "{'%s': <%s>}".formatted(name, path));
        var links = new ArrayList<String>();
        for (String member : members) {
            String memberPath = path + "/" + (links.size() + 1);
            put(memberPath, member);
            links.add("<" + memberPath + ">");
        }
        put(path, "{'Members': " + links + "}");
    }

    void on(String route, Function<Heard, Answer> quirk) {
        quirks.put(route, quirk);
    }

    /** Makes the route give these answers in order, and the usual answers after them. */
    void next(String route, Answer... answers) {
        var left = new ArrayDeque<>(List.of(answers));
        on(route, request -> left.isEmpty() ? Answer.USUAL : left.remove());
    }

    List<Heard> heard(String route) {
        return heard.stream().filter(request -> request.route().equals(route)).toList();
    }

    List<String> routes() {
        return heard.stream().map(Heard::route).toList();
    }

    /** Returns the routes of the requests so far that would change the machine. */
    List<String> changes() {
        return heard.stream()
                .filter(request -> request.method().matches("POST|PATCH") && !isLogin(request))
                .map(Heard::route)
                .toList();
    }

    private static boolean isLogin(Heard request) {
        return request.method().equals("POST")
                && request.body().containsKey("UserName")
                && !request.body().containsKey("Image");
    }

    /** Returns a JSON body as it is, and any other as the field {@code bytes}. */
    private static JsonObject parse(HttpServerRequest incoming, Buffer body) {
        if (body.length() == 0) return JsonObject.of();
        return "application/json".equals(incoming.getHeader("Content-Type"))
                ? body.toJsonObject()
                : JsonObject.of("bytes", body);
    }

    private void serve(HttpServerRequest incoming, Buffer body) {
        var request = new Heard(incoming.method().name(), incoming.uri(), incoming.headers(), parse(incoming, body));
        heard.add(request);
        Answer answer =
                quirks.getOrDefault(request.route(), any -> Answer.USUAL).apply(request);
        if (answer.equals(Answer.USUAL)) answer = usual(request);
        if (answer.equals(Answer.DROP_REPLY)) usual(request);
        if (answer.status() > 0) {
            HttpServerResponse response = incoming.response().setStatusCode(answer.status());
            answer.headers().forEach(response::putHeader);
            response.end(answer.body());
            // A test sets too large a Content-Length to cut the body short, so the connection must end here.
            if (answer.headers().containsKey("Content-Length"))
                incoming.connection().close();
        } else if (!answer.equals(Answer.HANG)) {
            incoming.connection().close();
        }
    }

    Answer usual(Heard request) {
        if (isLogin(request)) return logIn(request.body());
        if (!request.path().equals(ROOT) && !admits(request.headers())) return Answer.of(401);
        if (request.method().equals("DELETE"))
            return Answer.of(sessions.values().remove(request.path()) ? 204 : 404);
        if (request.method().equals("POST")) return act(request);
        JsonObject resource = tree.get(request.path());
        if (resource == null) return Answer.of(404);
        if (request.method().equals("PATCH")) resource.mergeIn(request.body(), true);
        return new Answer(200, Map.of(), resource.encode());
    }

    private Answer logIn(JsonObject body) {
        if (!account.equals(new Credentials(body.getString("UserName"), body.getString("Password")))) {
            return Answer.of(401);
        }
        int number = logins.incrementAndGet();
        String path = SESSIONS + "/" + number;
        sessions.put("token" + number, path);
        return Answer.of(201).with("X-Auth-Token", "token" + number).with("Location", path);
    }

    private boolean admits(MultiMap headers) {
        if (headers.contains("X-Auth-Token")) return sessions.containsKey(headers.get("X-Auth-Token"));
        byte[] pair = (account.username() + ":" + account.password()).getBytes(UTF_8);
        return takesBasic && ("Basic " + Base64.getEncoder().encodeToString(pair)).equals(headers.get("Authorization"));
    }

    private Answer act(Heard request) {
        JsonObject body = request.body();
        for (JsonObject resource : tree.values()) {
            if (request.path().equals(target(resource, "#ComputerSystem.Reset"))) {
                resource.put("PowerState", body.getString("ResetType").endsWith("On") ? "On" : "Off");
            } else if (request.path().equals(target(resource, "#VirtualMedia.InsertMedia"))) {
                resource.put("Image", body.getString("Image")).put("Inserted", true);
            } else if (request.path().equals(target(resource, "#VirtualMedia.EjectMedia"))) {
                resource.putNull("Image").put("Inserted", false);
            } else {
                continue;
            }
            return Answer.of(204);
        }
        return Answer.of(404);
    }

    static @Nullable String target(JsonObject resource, String name) {
        return resource.getValue("Actions") instanceof JsonObject actions
                        && actions.getValue(name) instanceof JsonObject action
                ? action.getString("target")
                : null;
    }
}
