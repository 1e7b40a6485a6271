package ingot.sim.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.secrets.Credentials;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A simulated BMC's one account and its sessions. */
final class Logins {
    static final Duration IDLE_LIMIT = Duration.ofMinutes(10);
    static final int MOST_SESSIONS = 64;

    private final Credentials account;
    private final InstantSource clock;
    private final Map<String, Session> byToken = new LinkedHashMap<>();
    private int opened;
    private int refused;

    private record Session(String path, Instant lastUsed) {}

    Logins(Credentials account, InstantSource clock) {
        this.account = account;
        this.clock = clock;
    }

    int refused() {
        return refused;
    }

    /** The paths of the sessions that haven't expired. */
    List<String> open() {
        expire();
        return byToken.values().stream().map(Session::path).toList();
    }

    Response logIn(@Nullable Object user, @Nullable Object password) {
        if (!account.username().equals(user) || !account.password().equals(password)) {
            refused++;
            return Response.error(401, "ResourceAtUriUnauthorized");
        }
        if (open().size() >= MOST_SESSIONS) return Response.error(503, "SessionLimitExceeded");
        String token = UUID.randomUUID().toString();
        opened++;
        String path = Tree.SESSIONS + "/" + opened;
        byToken.put(token, new Session(path, clock.instant()));
        return new Response(201, Map.of("X-Auth-Token", token, "Location", path), Tree.entity(path, "Session"));
    }

    boolean logOut(String path) {
        return byToken.values().removeIf(session -> session.path().equals(path));
    }

    boolean admits(@Nullable String token, @Nullable String authorization) {
        expire();
        if (token != null) {
            return byToken.computeIfPresent(token, (same, session) -> new Session(session.path(), clock.instant()))
                    != null;
        }
        if (authorization == null) return false;
        byte[] pair = (account.username() + ":" + account.password()).getBytes(UTF_8);
        boolean right = authorization.equals("Basic " + Base64.getEncoder().encodeToString(pair));
        if (!right) refused++;
        return right;
    }

    private void expire() {
        Instant oldest = clock.instant().minus(IDLE_LIMIT);
        byToken.values().removeIf(session -> session.lastUsed().isBefore(oldest));
    }
}
