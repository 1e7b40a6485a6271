package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.bmc.redfish.FakeBmc.Heard;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the Redfish driver inserts and ejects virtual media. */
class VirtualMediaTest extends OnFake {
    private static final URI ISO = URI.create("http://192.0.2.1/token/new.iso");
    private static final JsonObject IMAGE = JsonObject.of("Image", ISO.toString());
    private static final String MANAGER = ROOT + "/Managers/1";
    private static final String FIRST = SYSTEM + "/VirtualMedia/1";
    private static final String SECOND = SYSTEM + "/VirtualMedia/2";
    private static final String INSERT = "POST " + FIRST + "/Insert";
    private static final String EJECT = "POST " + FIRST + "/Eject";
    private static final String CD = "{'MediaTypes': ['CD'], 'Inserted': false}";
    private static final String FULL = "{'MediaTypes': ['CD'], 'Inserted': true, 'Image': 'http://192.0.2.1/old.iso'}";
    private static final BmcFault NONE =
            new BmcFault(Kind.NO_MEDIA, "The BMC has no virtual media that takes a CD or DVD; use network boot.");

    private void slots(String owner, String... slots) {
        fake.collection(owner, "VirtualMedia", slots);
        for (int i = 1; i <= slots.length; i++) {
            String path = owner + "/VirtualMedia/" + i;
            fake.put(path, """
                    {'Actions': {'#VirtualMedia.InsertMedia': {'target': '%s/Insert'},
                                 '#VirtualMedia.EjectMedia': {'target': '%s/Eject'}}}""".formatted(path, path));
        }
    }

    private List<JsonObject> bodies(String route) {
        return fake.heard(route).stream().map(Heard::body).toList();
    }

    private void insert() {
        await(bmc.insertMedia(ISO));
    }

    @Test
    void sendsTheImageAloneToTheFirstSlotThatTakesACdOrDvd() {
        slots(SYSTEM, "{'MediaTypes': ['Floppy', 'USBStick'], 'Inserted': true}", "{'MediaTypes': ['DVD']}", CD);
        insert();
        assertEquals(List.of("POST " + SECOND + "/Insert"), fake.changes());
        assertEquals(List.of(IMAGE), bodies("POST " + SECOND + "/Insert"));
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 405})
    void movesOnFromASlotThatRefusesToTheManagers(int status) {
        slots(SYSTEM, CD);
        slots(MANAGER, "{'Id': 'CD1', 'Image': 'None', 'Inserted': false}");
        fake.put(SYSTEM, "{'Links': {'Managers': [<" + MANAGER + ">]}}");
        fake.on(INSERT, request -> Answer.of(status));
        insert();
        assertEquals(List.of(INSERT, "POST " + MANAGER + "/VirtualMedia/1/Insert"), fake.changes());
    }

    @Test
    void goesToTheManagerWhereTheSystemsCollectionIsNotImplemented() {
        slots(SYSTEM, CD);
        slots(MANAGER, CD);
        fake.put(SYSTEM, "{'Links': {'ManagedBy': [<" + MANAGER + ">]}}");
        fake.on("GET " + SYSTEM + "/VirtualMedia", request -> Answer.of(501));
        insert();
        assertEquals(List.of("POST " + MANAGER + "/VirtualMedia/1/Insert"), fake.changes());
    }

    @Test
    void takesAManagerThatIsNotLinkedOnlyIfItCanBeNoOtherSystems() {
        fake.collection(ROOT, "Managers", "{}");
        slots(MANAGER, CD);
        insert();
        fake.put(ROOT + "/Systems", "{'Members': [<%s>, </other>]}".formatted(SYSTEM));
        assertEquals(NONE, fault(bmc.insertMedia(ISO)));
    }

    @Test
    void aCollectionWithoutMembersIsEmptyAndTheManagersIsTriedNext() {
        fake.put(SYSTEM + "/VM1", "{'Name': 'Virtual media'}");
        fake.put(SYSTEM, "{'VirtualMedia': <%s/VM1>, 'Links': {'ManagedBy': [<%s>]}}".formatted(SYSTEM, MANAGER));
        assertEquals(NONE, fault(bmc.insertMedia(ISO)));
        slots(MANAGER, CD);
        insert();
        assertEquals(ISO.toString(), fake.tree.get(MANAGER + "/VirtualMedia/1").getString("Image"));
    }

    @Test
    void namesTheLackOfVirtualMediaAndHasNothingToEject() {
        assertEquals(NONE, fault(bmc.insertMedia(ISO)));
        fake.put(SYSTEM, "{'VirtualMedia': </VM1>}");
        fake.put("/VM1", "{'Name': 'No members'}");
        assertEquals(NONE, fault(bmc.insertMedia(ISO)));
        await(bmc.ejectMedia("old.iso"));
        assertEquals(List.of(), fake.changes());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'MessageId': 'ActionParameterMissing', 'MessageArgs': ['TransferProtocolType']} | {'TransferProtocolType': 'HTTP'}
            {'MessageId': 'PropertyMissing', 'RelatedProperties': ['#/TransferMethod']}      | {'TransferMethod': 'Stream'}
            {'Message': 'UserName and Password are required.'}                | {'UserName': 'none', 'Password': 'none'}
            """)
    void addsWhatTheErrorNames(String error, String added) {
        slots(SYSTEM, CD);
        fake.next(INSERT, Answer.of(400, "{'error': {'@Message.ExtendedInfo': [" + error + "]}}"));
        insert();
        assertEquals(List.of(IMAGE, IMAGE.copy().mergeIn(FakeBmc.json(added))), bodies(INSERT));
    }

    @Test
    void addsAParameterOnceAndKeepsTheUrlOutOfTheFault() {
        slots(SYSTEM, CD);
        fake.on(INSERT, request -> Answer.of(400, "{'error': {'message': 'No TransferMethod for " + ISO + "'}}"));
        assertEquals(
                rejected("The BMC answered HTTP 400 to a request to insert virtual media."),
                fault(bmc.insertMedia(ISO)));
        assertEquals(2, bodies(INSERT).size());
    }

    @Test
    void patchesASlotWithoutActions() {
        fake.collection(SYSTEM, "VirtualMedia", FULL);
        insert();
        assertEquals(
                List.of(
                        JsonObject.of("Inserted", false).putNull("Image"),
                        IMAGE.copy().put("Inserted", true)),
                bodies("PATCH " + FIRST));
    }

    @Test
    void dropsInsertedFromAPatchThatIsRefusedForIt() {
        fake.collection(SYSTEM, "VirtualMedia", "{'MediaTypes': ['CD']}");
        fake.next("PATCH " + FIRST, Answer.of(400, "{'error': {'message': 'Inserted is read-only'}}"));
        insert();
        assertEquals(List.of(IMAGE.copy().put("Inserted", true), IMAGE), bodies("PATCH " + FIRST));
    }

    @Test
    void ejectsEveryCdWithAnEmptyJsonObject() {
        slots(SYSTEM, FULL, FULL);
        await(bmc.ejectMedia("old.iso"));
        assertEquals(List.of(EJECT, "POST " + SECOND + "/Eject"), fake.changes());
        assertEquals("application/json", fake.heard(EJECT).get(0).headers().get("Content-Type"));
        assertEquals("2", fake.heard(EJECT).get(0).headers().get("Content-Length"));
    }

    @Test
    void anEjectLeavesAnotherImageInAndTakesOutOneThatIsNotNamed() {
        slots(SYSTEM, FULL, "{'MediaTypes': ['CD'], 'Inserted': true}");
        await(bmc.ejectMedia("new.iso"));
        assertEquals(List.of("POST " + SECOND + "/Eject"), fake.changes());
    }

    @Test
    void anOldImageThatIsNotConnectedIsNoMedia() {
        slots(SYSTEM, "{'MediaTypes': ['CD'], 'Image': '" + ISO + "', 'ConnectedVia': 'NotConnected'}");
        insert();
        assertEquals(List.of(INSERT), fake.changes());
    }

    @Test
    void waitsForAnEjectToShowBeforeItInserts() {
        slots(SYSTEM, FULL);
        fake.on(EJECT, request -> {
            fake.next("GET " + FIRST, Answer.of(200, FULL), Answer.of(200, FULL));
            return Answer.USUAL;
        });
        insert();
        List<String> routes = fake.routes();
        assertEquals(4, routes.indexOf(INSERT) - routes.indexOf(EJECT) - 1, "Two stale reads, a true one, a fresh tag");
    }

    @Test
    void insertsNothingWhileAnEjectNeverShows() {
        slots(SYSTEM, FULL);
        fake.on(EJECT, request -> Answer.of(204));
        assertEquals(Kind.BUSY, fault(bmc.insertMedia(ISO)).kind());
        assertEquals(List.of(EJECT), fake.changes());
    }

    @Test
    void anEjectThatFailsOnAnEmptySlotHasSucceeded() {
        slots(SYSTEM, FULL);
        fake.on(EJECT, request -> {
            fake.usual(request);
            return Answer.of(500);
        });
        await(bmc.ejectMedia("old.iso"));
        assertFalse(fake.tree.get(FIRST).getBoolean("Inserted"));
    }

    @Test
    void repeatsAnInsertThatMeetsAServerError() {
        slots(SYSTEM, CD, CD);
        fake.next(INSERT, Answer.of(500));
        insert();
        assertEquals(List.of(INSERT, INSERT), fake.changes());
    }

    @Test
    void aLostInsertIsSettledByReading() {
        slots(SYSTEM, CD);
        fake.next(INSERT, Answer.DROP_REQUEST, Answer.DROP_REPLY);
        assertEquals(Kind.SILENT, fault(bmc.insertMedia(ISO)).kind());
        insert();
        assertEquals(List.of(INSERT, INSERT), fake.changes());
    }

    @Test
    void anInsertThatIsAcceptedAndNeverShowsFails() {
        slots(SYSTEM, CD);
        fake.on(INSERT, request -> Answer.of(204));
        assertEquals(
                rejected(
                        "The BMC accepted the virtual media, but does not show it. The BMC may be unable to reach the image."),
                fault(bmc.insertMedia(ISO)));
    }

    @ParameterizedTest
    @CsvSource({INSERT + ", iLO.2.14.LicenseKeyRequired", "GET " + SYSTEM + "/VirtualMedia, SMC.1.0.OemLicenseNotPassed"
    })
    void aMissingLicenceEndsTheSearchAndSuggestsNetworkBoot(String route, String message) {
        slots(SYSTEM, CD, CD);
        fake.on(route, request -> Answer.error(400, message));
        assertEquals(
                new BmcFault(
                        Kind.NO_MEDIA, "The BMC has no licence for virtual media; install one, or use network boot."),
                fault(bmc.insertMedia(ISO)));
        assertEquals(List.of(), fake.heard("POST " + SECOND + "/Insert"));
    }
}
