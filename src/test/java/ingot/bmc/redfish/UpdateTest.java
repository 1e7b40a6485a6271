package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.LOG_IN;
import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.FirmwareFile;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.bmc.redfish.FakeBmc.Heard;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.fleet.FirmwareSpec.Part;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what the driver sends for a firmware update, and what it makes of unusual answers. */
class UpdateTest extends OnFake {
    private static final String SERVICE = ROOT + "/UpdateService";
    private static final String MANAGER = ROOT + "/Managers/1";
    private static final String TASK_SERVICE = ROOT + "/TaskService";
    private static final String TASKS = TASK_SERVICE + "/Tasks";
    private static final String PUSH = "POST /push";
    private static final String PULL = "POST /pull";
    private static final String OLD = "{'Name': 'Firmware update', 'TaskState': 'Completed', 'StartTime': 'long ago'}";

    private FirmwareFile file;

    @BeforeEach
    void offerUpdates(@TempDir Path dir) throws IOException {
        Path path = Files.writeString(dir.resolve("file"), "firmware");
        file = new FirmwareFile(path, "a\"\r\n.bin", URI.create("http://192.0.2.1/a.bin"));
        fake.put(ROOT, "{'UpdateService': <%s>, 'Tasks': <%s>}".formatted(SERVICE, TASK_SERVICE));
        fake.put(SYSTEM, "{'Links': {'ManagedBy': [<" + MANAGER + ">]}}");
        fake.put(MANAGER, "{'LastResetTime': 'Monday', 'DateTime': '2020-01-01T00:00:00Z'}");
        fake.put(
                SERVICE,
                "{'MultipartHttpPushUri': '/push', 'Actions': {'#UpdateService.SimpleUpdate': {'target': '/pull'}}}");
        tasks();
        fake.on(PUSH, request -> Answer.of(202));
        fake.on(PULL, request -> Answer.of(202));
    }

    private void tasks(String... tasks) {
        fake.tree.keySet().removeIf(path -> path.startsWith(TASKS));
        fake.collection(TASK_SERVICE, "Tasks", tasks);
    }

    private UpdateStatus readiness() {
        return await(bmc.updateReadiness(Part.BIOS, file));
    }

    private UpdateStatus flash() {
        return await(bmc.flash(Part.BIOS, file));
    }

    private State state(String task, String baseline) {
        return await(driver(SYSTEM, PATIENT).updateStatus(task, baseline)).state();
    }

    private String form() {
        return fake.heard(PUSH).get(0).body().getBuffer("bytes").toString(ISO_8859_1);
    }

    @Test
    void pushesALargeFileUnchangedAsTwoPartsWithALength() throws IOException {
        byte[] bytes = new byte[(5 << 20) + 7];
        new Random(1).nextBytes(bytes);
        Files.write(file.path(), bytes);
        flash();
        Heard push = fake.heard(PUSH).get(0);
        String expected =
                """
                --%1$s\r
                Content-Disposition: form-data; name="UpdateParameters"\r
                Content-Type: application/json\r
                \r
                {"Targets":[],"@Redfish.OperationApplyTime":"Immediate"}\r
                --%1$s\r
                Content-Disposition: form-data; name="UpdateFile"; filename="a___.bin"\r
                Content-Type: application/octet-stream\r
                \r
                %2$s\r
                --%1$s--\r
                """.formatted(push.headers().get("Content-Type").split("=", 2)[1], new String(bytes, ISO_8859_1));
        assertTrue(expected.equals(form()), () -> form().substring(0, 400));
        assertEquals(String.valueOf(expected.length()), push.headers().get("Content-Length"));
        assertNull(push.headers().get("Transfer-Encoding"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "Dell Inc.  | BMC  | '@Redfish.OperationApplyTime':'OnReset'",
                "Supermicro | BIOS | 'Targets':['/redfish/v1/Systems/1/Bios']",
                "Supermicro | BIOS | 'BIOS':{'PreserveME':true,'PreserveNVRAM':true,'PreserveSMBIOS':true}",
                "Supermicro | BMC  | 'BMC':{'PreserveCfg':true,'PreserveSdr':true,'PreserveSsl':true}"
            })
    void sendsTheMakersParameters(String maker, Part part, String expected) {
        fake.put(SYSTEM, "{'Manufacturer': '" + maker + "'}");
        await(bmc.flash(part, file));
        assertTrue(form().contains(expected.replace('\'', '"')), form());
    }

    @Test
    void namesTheSystemAmongSeveralAndSendsNothingToAnotherOrigin() {
        fake.put(ROOT + "/Systems", "{'Members': [<" + SYSTEM + ">, <" + ROOT + "/Systems/2>]}");
        fake.put(SERVICE, "{'MultipartHttpPushUri': 'http://127.0.0.1:" + new FakeBmc(vertx).port() + "/push'}");
        flash();
        assertEquals(List.of(PULL), fake.changes());
        assertEquals(
                FakeBmc.json("{'ImageURI': '%s', 'TransferProtocol': 'HTTP', 'Targets': ['%s']}"
                        .formatted(file.url(), SYSTEM)),
                fake.heard(PULL).get(0).body());
    }

    @Test
    void saysWhyAnUpdateIsImpossible() {
        fake.tree.get(SERVICE).remove("MultipartHttpPushUri");
        assertEquals(
                UpdateStatus.failed("The BMC can only fetch firmware, and the daemon's boot service is off."),
                await(bmc.updateReadiness(Part.BIOS, new FirmwareFile(file.path(), "a.bin", null))));
        fake.put(
                SERVICE,
                "{'Actions': {'#UpdateService.SimpleUpdate': {'TransferProtocol@Redfish.AllowableValues': ['TFTP']}}}");
        assertEquals(UpdateStatus.failed("The BMC can only fetch firmware, and not by HTTP."), readiness());
        fake.put(SERVICE, "{'MaxImageSizeBytes': 7}");
        assertEquals(UpdateStatus.failed("The file has 8 bytes, and the BMC takes at most 7."), readiness());
        fake.put(SERVICE, "{'ServiceEnabled': false}");
        assertEquals(UpdateStatus.failed("The BMC's update service is switched off."), flash());
        assertEquals(List.of(), fake.changes());
    }

    @Test
    void aServerErrorIsNoProofThatAnUpdateIsImpossibleOrAbsent() {
        String baseline = readiness().baseline();
        fake.on("GET " + TASKS, request -> Answer.of(500));
        assertEquals(Kind.REJECTED, fault(bmc.updateStatus(null, baseline)).kind());
        assertEquals(Kind.REJECTED, fault(bmc.updateReadiness(Part.BIOS, file)).kind());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "https://bmc.invalid/redfish/v1/TaskService/Tasks/7 | {}",
                "/redfish/v1/TaskService/Tasks/7/Monitor | {}",
                "/redfish/v1/TaskService/a-monitor | {'@odata.id': '/redfish/v1/TaskService/Tasks/7'}",
                "/x | {'Accepted': {'@Message.ExtendedInfo': [{'MessageArgs': ['/redfish/v1/TaskService/Tasks/7']}]}}"
            })
    void findsTheTaskInTheAnswer(String location, String body) {
        fake.next(PUSH, Answer.of(202, body).with("Location", location));
        assertEquals(UpdateStatus.of(State.RUNNING, TASKS + "/7"), flash());
    }

    @Test
    void anUpdateThatWasAcceptedWithoutATaskIsNeverTakenForAbsent() {
        String baseline = readiness().baseline();
        String task = flash().task();
        assertEquals(State.UNKNOWN, state(task, baseline));
        tasks("{'Name': 'Task 1', 'TaskState': 'Running'}");
        assertEquals(UpdateStatus.of(State.RUNNING, TASKS + "/1"), await(bmc.updateStatus(task, baseline)));
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, 302, 408, 409, 500, 503})
    void anUnclearAnswerFailsTheCallAndIsNotRepeated(int status) {
        fake.on(PUSH, request -> Answer.of(status).with("Location", "/push"));
        fault(bmc.flash(Part.BIOS, file));
        assertEquals(List.of(PUSH), fake.changes());
    }

    @Test
    void aForbiddenUploadIsNotRepeated() {
        fake.on(PUSH, request -> Answer.error(403, "Base.1.8.InsufficientPrivilege"));
        assertEquals(
                UpdateStatus.failed("The BMC refused the firmware with HTTP 403 (InsufficientPrivilege)."), flash());
        assertEquals(List.of(PUSH), fake.changes());
    }

    @Test
    void repeatsAfterALapsedTokenOnlyIfNoTaskHasAppeared() {
        fake.next(PUSH, Answer.of(401), Answer.of(202));
        assertEquals(State.RUNNING, flash().state());
        assertEquals(2, fake.heard(PUSH).size());
        fake.on(PUSH, request -> {
            tasks("{'TaskState': 'New'}");
            return Answer.of(401);
        });
        assertEquals(Kind.BUSY, fault(bmc.flash(Part.BIOS, file)).kind());
        assertEquals(3, fake.heard(PUSH).size());
    }

    @Test
    void releasesAClaimAfterAnUploadThatOutlastedTheCall() {
        fake.put(SYSTEM, "{'Manufacturer': 'Lenovo'}");
        fake.put(SERVICE, "{'HttpPushUriTargetsBusy': false}");
        fake.on(PUSH, request -> {
            now = now.plus(Duration.ofMinutes(30));
            return Answer.of(400);
        });
        assertEquals(State.FAILED, flash().state());
        assertEquals(List.of("PATCH " + SERVICE, PUSH, "PATCH " + SERVICE), fake.changes());
        assertEquals(false, fake.tree.get(SERVICE).getBoolean("HttpPushUriTargetsBusy"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "Managers/1 | {'LastResetTime': 'Tuesday'}",
                "Managers/1 | {'FirmwareVersion': '2.0'}",
                "Managers/1 | {'DateTime': '2019-12-31T00:00:00Z'}",
                "Systems/1 | {'BiosVersion': '2.0'}",
                "TaskService | {'ServiceEnabled': false}",
                "TaskService | {'TaskAutoDeleteTimeoutMinutes': 10}",
                "TaskService/Tasks | {'Members@odata.count': 2}",
                "TaskService/Tasks | {'Members@odata.nextLink': '/gone'}",
                "TaskService/Tasks/1 | {'StartTime': 'now', 'Name': '', 'Payload': {'TargetUri': '/redfish/v1/Logs'}}"
            })
    void anyDoubtKeepsAnUploadFromCountingAsUnheard(String path, String change) {
        tasks(OLD);
        String baseline = readiness().baseline();
        fake.put(MANAGER, "{'DateTime': '2020-01-01T00:10:00Z'}");
        assertEquals(State.NONE, state(null, baseline));
        fake.put(ROOT + "/" + path, change);
        assertEquals(State.UNKNOWN, state(null, baseline));
    }

    @Test
    void aBaselineStaysShortWithManyTasksAndAnUnreadableOneProvesNothing() {
        tasks(Collections.nCopies(100, OLD).toArray(String[]::new));
        String baseline = readiness().baseline();
        assertTrue(baseline.length() < 50, baseline);
        assertEquals(State.NONE, state(null, baseline));
        assertEquals(State.UNKNOWN, state(null, "nonsense"));
        tasks(Collections.nCopies(101, OLD).toArray(String[]::new));
        assertEquals(State.UNKNOWN, state(null, baseline));
        fake.put(TASKS + "/101", "{'TaskState': 'Running'}");
        assertEquals(State.RUNNING, state(null, baseline));
    }

    @Test
    void aTaskThatOnlyVerifiesIsNotTheWrite() {
        String baseline = readiness().baseline();
        String verified = "{'Name': 'BIOS Verify', 'TaskState': 'Completed'}";
        tasks(verified);
        assertEquals(State.WAITING, state(TASKS + "/1", baseline));
        tasks(verified, "{'Name': 'BIOS Update', 'TaskState': 'Running'}");
        assertEquals(State.RUNNING, state(TASKS + "/1", baseline));
        tasks(verified, "{'Name': 'BIOS Update', 'TaskState': 'Completed'}");
        assertEquals(State.WRITTEN, state(TASKS + "/1", baseline));
    }

    @Test
    void followsATaskThatHandsOverToAJob() {
        fake.put(ROOT, "{'JobService': <" + ROOT + "/JobService>}");
        String timer = "{'Name': 'PowerOn', 'JobState': 'Suspended'}";
        fake.collection(ROOT + "/JobService", "Jobs", timer);
        String baseline = readiness().baseline();
        tasks("{'TaskState': 'Completed', 'Messages': [{'MessageId': 'Update.1.0.OperationTransitionedToJob'}]}");
        assertEquals(State.WAITING, state(TASKS + "/1", baseline));
        fake.collection(ROOT + "/JobService", "Jobs", timer, "{'Name': 'Update', 'JobState': 'Running'}");
        assertEquals(State.RUNNING, state(TASKS + "/1", baseline));
    }

    @Test
    void watchesAnIloThatMakesNoTask() {
        fake.put(SERVICE, "{'Oem': {'Hpe': {'State': 'Complete'}}}");
        String baseline = readiness().baseline();
        assertEquals(State.UNKNOWN, state(null, baseline));
        fake.put(SERVICE, "{'Oem': {'Hpe': {'State': 'Writing'}}}");
        UpdateStatus running = await(bmc.updateStatus(null, baseline));
        assertEquals(State.RUNNING, running.state());
        fake.put(SERVICE, "{'Oem': {'Hpe': {'State': 'Complete'}}}");
        assertEquals(State.WRITTEN, state(running.task(), baseline));
    }

    @Test
    void excusesThreeRefusedLoginsAfterARestartAndSpacesThem() {
        fake.put(
                MANAGER,
                "{'Actions': {'#Manager.Reset': {'target': '/reset',"
                        + " 'ResetType@Redfish.AllowableValues': ['ForceRestart']}}}");
        fake.next("POST /reset", Answer.of(204));
        await(bmc.restartBmc());
        assertEquals("ForceRestart", fake.heard("POST /reset").get(0).body().getString("ResetType"));
        fake.sessions.clear();
        fake.heard.clear();
        fake.on(LOG_IN, request -> Answer.of(401));
        for (int logins = 1; logins <= 3; logins++) {
            assertEquals(Kind.BUSY, fault(bmc.power()).kind());
            assertEquals(Kind.BUSY, fault(bmc.power()).kind());
            assertEquals(logins, fake.heard(LOG_IN).size());
            now = now.plus(Duration.ofMinutes(4));
        }
        assertEquals(Kind.LOGIN_REFUSED, fault(bmc.power()).kind());
    }

    @Test
    void anUploadLastsWhileItMakesProgressAndNoLonger() {
        var timing = new RedfishTiming(Duration.ofMillis(500), PATIENT, Duration.ofMillis(1), () -> now);
        var spec = new BmcSpec(fake.address(SYSTEM), "bmc", new BmcSpec.Trust.SystemStore(), null, BmcTuning.NONE);
        var http = new RedfishHttp(vertx, new TrustedConnections(vertx, PATIENT, () -> true), spec, timing);
        http.finishBy(now.plus(PATIENT));
        var taken = new AtomicInteger();
        var trickle = new RedfishClient.Payload() {
            @Override
            public String type() {
                return "application/octet-stream";
            }

            @Override
            public long length() {
                return 100;
            }

            @Override
            public Future<Void> writeTo(Function<Buffer, Future<Void>> sink) {
                if (taken.get() == 6) return Promise.<Void>promise().future();
                return sink.apply(Buffer.buffer("x"))
                        .onSuccess(sent -> taken.incrementAndGet())
                        .compose(sent -> vertx.timer(timing.request().toMillis()))
                        .compose(later -> writeTo(sink));
            }
        };
        Future<RedfishReply> sent = http.sendUntilAnswered(RedfishRequest.get(ROOT))
                .compose(connected -> http.sendOnce(RedfishRequest.submit("/push", trickle)));
        assertTrue(await(sent.map(false).otherwise(error -> RedfishErrors.is(Kind.SILENT, error))));
        assertEquals(6, taken.get());
    }
}
