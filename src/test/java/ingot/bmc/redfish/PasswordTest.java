package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.LOG_IN;
import static ingot.bmc.redfish.FakeBmc.READ_SYSTEM;
import static ingot.bmc.redfish.FakeBmc.ROOT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc;
import ingot.bmc.PasswordRefusals;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.bmc.redfish.FakeBmc.Heard;
import ingot.secrets.Credentials;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the Redfish driver changes a password, and how it meets a BMC that demands a new one. */
class PasswordTest extends OnFake {
    private static final String NEW = "Zq7\"x<9>Kv-2031-Jy";
    private static final String SHORT = NEW.substring(0, 16);
    private static final String SERVICE = ROOT + "/AccountService";
    private static final String ACCOUNTS = SERVICE + "/Accounts";
    private static final String OWN = ACCOUNTS + "/2";
    private static final String PATCH = "PATCH " + OWN;

    @BeforeEach
    void addAccounts() {
        fake.put(ROOT, "{'AccountService': <" + SERVICE + ">}");
        fake.collection(SERVICE, "Accounts", "{'UserName': 'Admin'}", "{'UserName': 'admin', '@odata.etag': 'e1'}");
        fake.on(PATCH, request -> apply(request, Answer.of(204)));
    }

    private Answer apply(Heard request, Answer answer) {
        fake.account = new Credentials("admin", request.body().getString("Password"));
        return answer;
    }

    private List<String> logins() {
        return fake.heard(LOG_IN).stream()
                .map(request -> request.body().getString("Password"))
                .toList();
    }

    private static Answer message(int status, String id, String text, String... arguments) {
        JsonObject info =
                JsonObject.of("MessageId", "Base.1.8." + id, "Message", text, "MessageArgs", List.of(arguments));
        JsonObject error = JsonObject.of("@Message.ExtendedInfo", List.of(info));
        return new Answer(status, Map.of(), JsonObject.of("error", error).encode());
    }

    private static Answer demand(int status, String... account) {
        return message(status, "PasswordChangeRequired", "", account);
    }

    private static BmcFault refused(String detail) {
        return new BmcFault(Kind.PASSWORD_REFUSED, detail);
    }

    @Test
    void changesOnlyItsOwnAccountAndTriesTheNewPassword() {
        await(bmc.changePassword(NEW));
        await(bmc.close());
        assertEquals(List.of(PATCH), fake.changes());
        assertEquals("e1", fake.heard(PATCH).get(0).headers().get("If-Match"));
        assertEquals(List.of(ADMIN.password(), NEW), logins());
        assertEquals(Map.of(), fake.sessions);
    }

    @Test
    void changesNothingWithoutAnAccountOfThatName() {
        fake.put(OWN, "{'UserName': 'other'}");
        fake.on("GET " + SERVICE, request -> demand(403, OWN));
        assertEquals(PasswordRefusals.noAccount().fault(), fault(bmc.changePassword(NEW)));
        assertEquals(List.of(), fake.changes());
    }

    @Test
    void aLostReplyIsSettledByOneLoginWithTheNewPassword() {
        fake.on(PATCH, request -> apply(request, Answer.DROP_REPLY));
        await(bmc.changePassword(NEW));
        await(bmc.close());
        assertEquals(List.of(ADMIN.password(), NEW), logins());
        assertEquals(List.of(PATCH), fake.changes());
    }

    @Test
    void aSessionThatEndsDuringTheTaskIsNotReplaced() {
        fake.on(PATCH, request -> {
            fake.sessions.clear();
            return apply(request, Answer.of(202).with("Location", "/task"));
        });
        await(bmc.changePassword(NEW));
        assertEquals(List.of(ADMIN.password(), NEW), logins());
    }

    @Test
    void aFailedTaskIsARefusal() {
        fake.put("/task", "{'TaskState': 'Exception', 'Messages': [{'MessageId': 'X.1.TooWeak'}]}");
        fake.on(PATCH, request -> Answer.of(202).with("Location", "/task"));
        assertEquals(refused("The BMC refused the new password: TooWeak."), fault(bmc.changePassword(NEW)));
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 403, 200, 500})
    void aRefusalGivesTheRuleWithoutThePassword(int status) {
        fake.put(SERVICE, "{'MinPasswordLength': 8, 'MaxPasswordLength': 20}");
        fake.on(PATCH, request -> message(status, "PropertyValueFormatError", NEW + " is no Password.", NEW));
        assertEquals(
                refused("The BMC refused the new password: PropertyValueFormatError \"[hidden] is no Password.\"."
                        + " It takes 8 to 20 characters."),
                fault(bmc.changePassword(NEW)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Zq7\\\"x<9>Kv-2031-Jy is weak",
                "Zq7&quot;x&lt;9&gt;Kv-2031-Jy is weak",
                "Zq7\"x<... is weak",
                "ZQ7\"X<9>KV-2031-JY is weak",
                "It is too like pässword",
                "Refused at 12:34:56"
            })
    void leavesOutTextThatShowsPartOfAPasswordOrTheTime(String text) {
        fake.on(PATCH, request -> message(400, "TooWeak", text));
        assertEquals(refused("The BMC refused the new password: TooWeak."), fault(bmc.changePassword(NEW)));
    }

    @Test
    void saysThatTheAccountLacksTheRight() {
        fake.on(PATCH, request -> Answer.error(403, "Base.1.8.InsufficientPrivilege"));
        assertEquals(PasswordRefusals.forbidden().fault(), fault(bmc.changePassword(NEW)));
    }

    @Test
    void aBusyBmcHasNotRefused() {
        fake.on(PATCH, request -> Answer.of(503));
        assertEquals(Kind.BUSY, fault(bmc.changePassword(NEW)).kind());
    }

    @Test
    void sendsNoPasswordThatIsLongerThanTheBmcTakes() {
        fake.put(SERVICE, "{'MaxPasswordLength': 16}");
        assertEquals(
                refused("The new password is too long for the BMC. It takes at most 16 characters."),
                fault(bmc.changePassword(NEW)));
        assertEquals(List.of(), fake.changes());
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 500})
    void aChangeThatWorkedCountsWhateverTheBodySays(int status) {
        fake.on(PATCH, request -> apply(request, Answer.error(status, "Oem.1.0.Unheard")));
        await(bmc.changePassword(NEW));
        assertEquals(NEW, fake.account.password());
    }

    @Test
    void saysSoIfAShortenedPasswordCannotBeUndone() {
        fake.on(PATCH, request -> {
            if (fake.sessions.isEmpty()) return Answer.of(401);
            fake.account = new Credentials("admin", NEW.substring(0, 16));
            fake.sessions.clear();
            return Answer.of(204);
        });
        assertEquals(PasswordRefusals.unusable(false).fault(), fault(bmc.changePassword(NEW)));
        assertEquals(List.of(ADMIN.password(), NEW), logins());
    }

    @Test
    void changesThePasswordWhereThereAreNoSessions() {
        fake.on(LOG_IN, request -> Answer.of(405));
        await(bmc.changePassword(SHORT));
        assertEquals(SHORT, fake.account.password());
    }

    @Test
    void sendsNoLongPasswordWhereNoSessionCouldUndoIt() {
        fake.on(LOG_IN, request -> Answer.of(405));
        assertEquals(Kind.PASSWORD_REFUSED, fault(bmc.changePassword(NEW)).kind());
        assertEquals(List.of(), fake.heard(PATCH));
    }

    private void assertExpiredWithOneLogin() {
        for (int round = 0; round < 2; round++) {
            assertEquals(Kind.PASSWORD_EXPIRED, fault(bmc.power()).kind());
            assertEquals(Kind.PASSWORD_EXPIRED, fault(bmc.inventory()).kind());
            assertEquals(Kind.PASSWORD_EXPIRED, fault(bmc.diagnose()).kind());
            assertEquals(
                    Kind.PASSWORD_EXPIRED,
                    fault(bmc.setPower(Bmc.PowerCommand.ON)).kind());
        }
        assertEquals(1, logins().size());
    }

    @Test
    void aDemandInAReadFailsEveryCallUntilItIsLifted() {
        fake.on(READ_SYSTEM, request -> demand(403, OWN));
        assertExpiredWithOneLogin();
        fake.next(READ_SYSTEM);
        fake.put(OWN, "{'PasswordChangeRequired': false}");
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @ParameterizedTest
    @ValueSource(ints = {201, 400})
    void aDemandAtTheLoginFailsEveryCall(int status) {
        fake.on(
                LOG_IN,
                request -> new Answer(
                        status,
                        fake.usual(request).headers(),
                        demand(status, OWN).body()));
        assertExpiredWithOneLogin();
        await(bmc.close());
        assertEquals(Map.of(), fake.sessions);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403})
    void aDemandInPlaceOfASessionIsMetByBasicAuthentication(int status) {
        fake.on(LOG_IN, request -> fake.account.equals(ADMIN) ? demand(status, OWN) : Answer.USUAL);
        assertEquals(Kind.PASSWORD_EXPIRED, fault(bmc.power()).kind());
        await(bmc.changePassword(SHORT));
        assertEquals(SHORT, fake.account.password());
    }

    @Test
    void changesTheNamedAccountThoughNothingCanBeRead() {
        for (String path : List.of(SERVICE, ACCOUNTS, OWN))
            fake.on("GET " + path, request -> demand(403, "https://bmc.invalid" + OWN));
        await(bmc.changePassword(NEW));
        assertEquals("*", fake.heard(PATCH).get(0).headers().get("If-Match"));
    }

    @Test
    void findsItsAccountThoughTheDemandNamesNoneAndTheListIsForbidden() {
        for (String path : List.of(SERVICE, ACCOUNTS)) fake.on("GET " + path, request -> demand(403));
        await(bmc.changePassword(NEW));
        assertEquals(List.of(PATCH), fake.changes());
    }

    /** Makes the BMC keep 16 characters of the new password, answer so, and then be busy for that many logins. */
    private void shorten(Answer answer, int busyLogins) {
        var busy = new AtomicInteger();
        fake.on(LOG_IN, request -> busy.getAndDecrement() > 0 ? Answer.of(503) : Answer.USUAL);
        fake.on(PATCH, request -> {
            if (!request.body().getString("Password").equals(NEW)) return apply(request, Answer.of(204));
            fake.account = new Credentials("admin", NEW.substring(0, 16));
            busy.set(busyLogins);
            return answer;
        });
    }

    private void assertUndone(Kind kind) {
        assertEquals(kind, fault(bmc.changePassword(NEW)).kind());
        assertEquals(ADMIN, fake.account);
    }

    @Test
    void undoesAShortenedPasswordAfterALostReply() {
        shorten(Answer.DROP_REPLY, 0);
        assertUndone(Kind.SILENT);
    }

    @Test
    void undoesAShortenedPasswordAfterAnInternalError() {
        shorten(Answer.of(500), 0);
        assertUndone(Kind.PASSWORD_REFUSED);
    }

    @Test
    void repeatsATrialLoginThatToldNothing() {
        shorten(Answer.of(204), 2);
        assertUndone(Kind.PASSWORD_REFUSED);
    }

    @Test
    void undoesALongPasswordThatCannotBeTried() {
        shorten(Answer.of(204), 99);
        assertUndone(Kind.BUSY);
        assertEquals(List.of(ADMIN.password(), NEW, NEW, NEW), logins());
    }

    @Test
    void aShortPasswordThatCannotBeTriedStaysAndIsNoSuccess() {
        fake.on(LOG_IN, request -> fake.account.equals(ADMIN) ? Answer.USUAL : Answer.of(503));
        assertEquals(Kind.BUSY, fault(bmc.changePassword("Sixteen-bytes-16")).kind());
        assertEquals("Sixteen-bytes-16", fake.account.password());
    }
}
