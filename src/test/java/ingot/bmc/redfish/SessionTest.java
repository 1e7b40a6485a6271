package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.LOG_IN;
import static ingot.bmc.redfish.FakeBmc.POST_RESET;
import static ingot.bmc.redfish.FakeBmc.READ_SYSTEM;
import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SESSIONS;
import static ingot.bmc.redfish.FakeBmc.json;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.secrets.Credentials;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the Redfish driver's logins, logouts and basic authentication. */
class SessionTest extends OnFake {
    private static final Credentials OTHER = new Credentials("admin", "another");

    private static final String READ_SERVICE = "GET " + ROOT + "/SessionService";

    private long passwordsOffered() {
        return fake.heard.stream()
                .filter(request -> request.body().containsKey("Password")
                        || request.headers().contains("Authorization"))
                .count();
    }

    @Test
    void logsInOnceAndOutOnClose() {
        await(bmc.power());
        await(bmc.power());
        await(bmc.close());
        assertEquals(
                List.of("GET " + ROOT, LOG_IN, READ_SYSTEM, READ_SYSTEM, "DELETE " + SESSIONS + "/1"), fake.routes());
        assertEquals(Map.of(), fake.sessions);
        assertEquals(rejected("The connection to the BMC has been closed."), fault(bmc.power()));
    }

    @Test
    void closingAnUnusedDriverSendsNothing() {
        await(bmc.close());
        assertEquals(List.of(), fake.routes());
    }

    @Test
    void repeatsALostLogout() {
        await(bmc.power());
        fake.next("DELETE " + SESSIONS + "/1", Answer.DROP_REQUEST, Answer.DROP_REQUEST);
        await(bmc.close());
        assertEquals(Map.of(), fake.sessions);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://127.0.0.1:PORT", "https://bmc.invalid", "http://127.0.0.1"})
    void logsOutAtItsOwnAddressWhateverNameTheBmcGivesItself(String origin) {
        fake.on(
                LOG_IN,
                request -> fake.usual(request)
                        .with("Location", origin.replace("PORT", "" + fake.port()) + SESSIONS + "/1"));
        await(bmc.power());
        await(bmc.close());
        assertEquals(Map.of(), fake.sessions);
    }

    @Test
    void findsItsSessionInTheBodyWithoutALocation() {
        fake.on(
                LOG_IN,
                request -> new Answer(
                        201,
                        fake.usual(request).with("Location", null).headers(),
                        json("<" + SESSIONS + "/1>").encode()));
        await(bmc.power());
        await(bmc.close());
        assertEquals(Map.of(), fake.sessions);
    }

    @Test
    void logsInWhereTheRootSays() {
        fake.put(ROOT, "{'Links': {'Sessions': </logins>}}");
        await(bmc.power());
        assertEquals(List.of("GET " + ROOT, "POST /logins", READ_SYSTEM), fake.routes());
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 401})
    void logsInAtTheUsualPathIfTheRootNamesNone(int status) {
        fake.next("GET " + ROOT, Answer.of(status, "{}"));
        await(bmc.power());
        assertEquals(List.of("GET " + ROOT, LOG_IN, READ_SYSTEM), fake.routes());
    }

    @ParameterizedTest
    @ValueSource(ints = {404, 405, 501, 200})
    void usesBasicAuthenticationWhereThereAreNoSessions(int status) {
        fake.on(LOG_IN, request -> Answer.of(status));
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(Power.ON, await(bmc.power()));
        await(bmc.close());
        assertEquals(List.of("GET " + ROOT, LOG_IN, READ_SYSTEM, POST_RESET, READ_SYSTEM), fake.routes());
    }

    @ParameterizedTest
    @CsvSource({"401, Base.1.0.GeneralError", "403, Base.1.0.GeneralError", "400, iLO.0.10.UnauthorizedLoginAttempt"})
    void aRefusedLoginIsNotFollowedByAnotherTry(int status, String message) {
        fake.on(LOG_IN, request -> Answer.error(status, message));
        assertEquals(
                new BmcFault(Kind.LOGIN_REFUSED, "The BMC refused the user name or password."), fault(bmc.diagnose()));
        await(bmc.close());
        assertEquals(List.of("GET " + ROOT, LOG_IN, READ_SERVICE), fake.routes());
        assertEquals(1, passwordsOffered());
    }

    private void switchSessionsOff() {
        fake.put(ROOT + "/SessionService", "{'ServiceEnabled': false}");
        fake.on(LOG_IN, request -> Answer.of(401));
    }

    private void offerBasicAuthentication() {
        fake.on(READ_SERVICE, request -> fake.usual(request).with("WWW-Authenticate", "Basic realm=\"bmc\""));
    }

    @Test
    void usesBasicAuthenticationWhereSessionsAreSwitchedOff() {
        switchSessionsOff();
        fake.on(READ_SERVICE, request -> Answer.of(200, "{'ServiceEnabled': false}"));
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(1, fake.heard(LOG_IN).size());
    }

    @Test
    void asksAsAUserWhetherSessionsAreSwitchedOff() {
        switchSessionsOff();
        offerBasicAuthentication();
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void asksOnlyAtTheNextTryIfTheBmcBlamesThePassword() {
        switchSessionsOff();
        fake.on(LOG_IN, request -> Answer.error(401, "Base.1.8.ResourceAtUriUnauthorized"));
        offerBasicAuthentication();
        assertEquals(Kind.LOGIN_REFUSED, fault(bmc.power()).kind());
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void anInventoryWithOneLoginLeavesThatQuestionOut() {
        offerBasicAuthentication();
        fake.account = OTHER;
        assertEquals(Kind.LOGIN_REFUSED, fault(bmc.inventoryWithOneLogin()).kind());
        assertEquals(1, passwordsOffered());
    }

    @Test
    void thatQuestionOffersAWrongPasswordOnlyOnceMore() {
        offerBasicAuthentication();
        fake.account = OTHER;
        for (int call = 0; call < 3; call++)
            assertEquals(Kind.LOGIN_REFUSED, fault(bmc.power()).kind());
        assertEquals(4, passwordsOffered());

        fake.account = ADMIN;
        await(bmc.power());
        assertEquals(1, fake.sessions.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"Base.1.8.NoValidSession", "Base.1.8.GeneralError"})
    void replacesATokenWhoseEndIsShownByA403(String message) {
        await(bmc.power());
        for (int lapse = 0; lapse < 2; lapse++) {
            fake.next(READ_SYSTEM, Answer.error(403, message));
            assertEquals(Power.OFF, await(bmc.power()));
        }
        assertEquals(Set.of("token3"), fake.sessions.keySet());
    }

    @Test
    void aRequestThatTheUserMayNotMakeCausesOneLoginOnly() {
        await(bmc.power());
        fake.on(POST_RESET, request -> Answer.error(403, "Base.1.8.InsufficientPrivilege"));
        for (int call = 0; call < 3; call++)
            assertEquals(Kind.REJECTED, fault(bmc.setPower(PowerCommand.ON)).kind());
        assertEquals(2, passwordsOffered());
    }

    @Test
    void refusedBasicAuthenticationIsARefusedLogin() {
        fake.on(LOG_IN, request -> Answer.of(405));
        fake.account = OTHER;
        assertEquals(Kind.LOGIN_REFUSED, fault(bmc.inventory()).kind());
        assertEquals(1, fake.heard(READ_SYSTEM).size());
    }

    @Test
    void aPasswordChangedInMidCallIsOfferedOnce() {
        await(bmc.power());
        fake.on(POST_RESET, request -> {
            fake.account = OTHER;
            fake.sessions.clear();
            return Answer.USUAL;
        });
        assertEquals(Kind.LOGIN_REFUSED, fault(bmc.setPower(PowerCommand.ON)).kind());
        assertEquals(2, passwordsOffered());
    }

    @ParameterizedTest
    @CsvSource({
        "503, IDRAC.2.4.RAC0218",
        "400, RAC0218",
        "401, Base.1.4.SessionLimitExceeded",
        "403, Base.1.0.CreateLimitReachedForResource"
    })
    void aFullSessionTableIsBusyAndNoRefusal(int status, String message) {
        fake.next(LOG_IN, Answer.error(status, message));
        assertEquals(Kind.BUSY, fault(bmc.power()).kind());
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void replacesATokenThatDiedEarlyThoughTheRefusalIsCutShort() {
        await(bmc.power());
        fake.next(READ_SYSTEM, Answer.of(401, "{'err").with("Content-Length", "99"));
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(Set.of("token2"), fake.sessions.keySet());
    }

    @Test
    void aFreshTokenThatIsRefusedStartsNoLoop() {
        await(bmc.power());
        fake.on(READ_SYSTEM, request -> Answer.of(401));
        assertEquals(rejected("The BMC answered HTTP 401 to a request to read the system."), fault(bmc.power()));
        assertEquals(2, passwordsOffered());
        assertEquals(1, fake.sessions.size());
    }

    @Test
    void lostLoginsHoldTwoSlotsAtMostAndBasicAuthenticationStandsIn() {
        fake.on(LOG_IN, request -> Answer.DROP_REPLY);
        for (int call = 0; call < 2; call++)
            assertEquals(Kind.SILENT, fault(bmc.power()).kind());
        for (int call = 0; call < 5; call++) assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(2, fake.sessions.size());

        fake.next(LOG_IN);
        fake.sessions.clear();
        now = now.plus(Duration.ofMinutes(31));
        await(bmc.power());
        assertEquals(1, fake.sessions.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403})
    void lostLoginsAreNoRefusalWhereBasicAuthenticationIsOff(int status) {
        fake.on(READ_SYSTEM, request -> request.headers().contains("Authorization") ? Answer.of(status) : Answer.USUAL);
        fake.next(LOG_IN, Answer.DROP_REPLY, Answer.DROP_REPLY);
        for (int call = 0; call < 3; call++)
            assertEquals(Kind.SILENT, fault(bmc.power()).kind());
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void lostLoginsNeverFillEightSlotsWhereBasicAuthenticationIsOff() {
        fake.takesBasic = false;
        fake.on(LOG_IN, request -> Answer.DROP_REPLY);
        for (int call = 0; call < 7; call++)
            assertEquals(Kind.SILENT, fault(bmc.power()).kind());
        for (int call = 0; call < 3; call++)
            assertEquals(Kind.BUSY, fault(bmc.power()).kind());
        assertEquals(6, fake.sessions.size());

        fake.next(LOG_IN);
        now = now.plus(Duration.ofMinutes(31));
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void aWrongPasswordIsFoundOutDespiteLostLoginsBeforeFiveTriesLockTheAccount() {
        fake.account = OTHER;
        fake.next(LOG_IN, Answer.DROP_REPLY, Answer.DROP_REPLY);
        for (int call = 0; call < 3; call++)
            assertEquals(Kind.SILENT, fault(bmc.power()).kind());
        assertEquals(Kind.LOGIN_REFUSED, fault(bmc.power()).kind());
        assertEquals(4, passwordsOffered());
    }
}
