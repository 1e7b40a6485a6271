package ingot.simulator.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.secrets.Credentials;
import ingot.simulator.BmcAccount;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks logins to a simulated Redfish BMC's only account, and keeps its sessions. */
final class Logins {
    static final Duration IDLE_LIMIT = Duration.ofMinutes(10);
    static final int MOST_SESSIONS = 64;

    private static final int FEW_SESSIONS = 8;
    private static final int FEW_USES = 25;
    private static final int LOCK_AFTER = 5;
    private static final Duration LOCK = Duration.ofMinutes(5);

    private final BmcAccount account;
    private final Vendor vendor;
    private final InstantSource clock;
    private final Map<String, Session> byToken = new LinkedHashMap<>();
    private int opened;
    private int refused;
    private int refusedInARow;
    private Instant lockedUntil = Instant.MIN;

    private record Session(String path, Instant lastUsed, int uses) {}

    Logins(BmcAccount account, Vendor vendor, InstantSource clock) {
        this.vendor = vendor;
        this.account = account;
        this.clock = clock;
    }

    int refused() {
        return refused;
    }

    /** Returns the paths of the sessions that haven't expired. */
    List<String> open() {
        expire();
        return byToken.values().stream().map(Session::path).toList();
    }

    Response logIn(@Nullable Object user, @Nullable Object password) {
        Credentials right = account.credentials();
        if (!accepts(right.username().equals(user) && right.password().equals(password)))
            return Response.error(401, "ResourceAtUriUnauthorized");
        if (vendor.has(Quirk.EIGHT_SESSIONS) && open().size() >= FEW_SESSIONS) return Response.error(503, "RAC0218");
        if (open().size() >= MOST_SESSIONS) return Response.error(503, "SessionLimitExceeded");
        String token = UUID.randomUUID().toString();
        opened++;
        String path = ResourceTree.SESSIONS + "/" + opened;
        byToken.put(token, new Session(path, clock.instant(), 0));
        String location = vendor.has(Quirk.ABSOLUTE_LOCATION) ? "https://bmc.invalid" + path : path;
        JsonObject session = ResourceTree.entity(path, "Session");
        if (account.mustChangePassword()) session.put("@Message.ExtendedInfo", List.of(AccountResource.demand()));
        return new Response(201, Map.of("X-Auth-Token", token, "Location", location), session);
    }

    void endAll() {
        byToken.clear();
    }

    boolean logOut(String path) {
        return byToken.values().removeIf(session -> session.path().equals(path));
    }

    boolean admits(@Nullable String token, @Nullable String authorization) {
        expire();
        if (token != null) {
            return byToken.computeIfPresent(
                            token, (same, session) -> new Session(session.path(), clock.instant(), session.uses() + 1))
                    != null;
        }
        if (authorization == null) return false;
        Credentials right = account.credentials();
        byte[] pair = (right.username() + ":" + right.password()).getBytes(UTF_8);
        return accepts(authorization.equals("Basic " + Base64.getEncoder().encodeToString(pair)));
    }

    /**
     * Counts a login, and returns whether to accept it. To the client, a locked account looks like a wrong password.
     */
    private boolean accepts(boolean right) {
        if (right && !clock.instant().isBefore(lockedUntil)) {
            refusedInARow = 0;
            return true;
        }
        refused++;
        refusedInARow++;
        if (vendor.has(Quirk.LOCKS_ACCOUNT) && refusedInARow >= LOCK_AFTER)
            lockedUntil = clock.instant().plus(LOCK);
        return false;
    }

    private void expire() {
        Instant oldest = clock.instant().minus(IDLE_LIMIT);
        byToken.values()
                .removeIf(session -> session.lastUsed().isBefore(oldest)
                        || (vendor.has(Quirk.TOKENS_DIE_EARLY) && session.uses() >= FEW_USES));
    }
}
