package ingot.bmc.redfish.update;

import ingot.bmc.BmcException;
import ingot.bmc.FirmwareFile;
import ingot.bmc.redfish.RedfishClient;
import ingot.bmc.redfish.RedfishReply;
import ingot.bmc.redfish.update.UpdateRequests.Impossible;
import ingot.bmc.redfish.update.UpdateRequests.Request;
import ingot.fleet.FirmwareSpec.Part;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import io.vertx.core.Future;
import io.vertx.core.file.FileSystem;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Starts and watches firmware updates. Each call reads the BMC afresh, so another process can take over at any time. */
public final class FirmwareUpdates {
    private final RedfishClient client;
    private final BmcRestart restart;
    private final UpdateRequests requests;
    private final PushClaim claim;

    public FirmwareUpdates(RedfishClient client, BmcRestart restart, FileSystem disk, InstantSource clock) {
        this.client = client;
        this.restart = restart;
        requests = new UpdateRequests(client, disk);
        claim = new PushClaim(client, clock);
    }

    public Future<UpdateStatus> readiness(Part part, FirmwareFile file) {
        return Survey.read(client, null)
                .compose(survey -> requests.choose(survey, part, file).map(choice -> {
                    if (choice instanceof Impossible impossible) return UpdateStatus.failed(impossible.why());
                    if (isOccupied(survey)) return UpdateStatus.of(State.RUNNING, null);
                    return new UpdateStatus(
                            State.NONE, null, Baseline.of(part, survey).text(), "");
                }));
    }

    public Future<UpdateStatus> flash(Part part, FirmwareFile file) {
        return Survey.read(client, null)
                .compose(survey -> requests.choose(survey, part, file).compose(choice -> {
                    if (choice instanceof Impossible impossible)
                        return Future.succeededFuture(UpdateStatus.failed(impossible.why()));
                    if (isOccupied(survey)) return busy("The BMC is busy with another update.");
                    if (part == Part.BMC) restart.expect();
                    return send((Request) choice, Baseline.of(part, survey), survey);
                }));
    }

    public Future<UpdateStatus> status(@Nullable String task, String baselineText) {
        Baseline baseline = Baseline.parse(baselineText);
        if (baseline.part() == Part.BMC) restart.expect();
        String watched = task == null ? null : UpdateTask.pathIn(task).orElse(null);
        return Survey.read(client, watched).compose(survey -> {
            UpdateStatus status = UpdateProgress.of(task, baseline, survey);
            // The service was free at the baseline, so the claim is ingot's, whichever process took it.
            boolean over = status.state() != State.RUNNING && status.state() != State.WAITING;
            return over && PushClaim.stands(survey)
                    ? claim.release(survey).map(status)
                    : Future.succeededFuture(status);
        });
    }

    private boolean isOccupied(Survey survey) {
        return claim.heldByAnother(survey) || survey.updating();
    }

    private Future<UpdateStatus> send(Request request, Baseline baseline, Survey survey) {
        Future<Void> claimed = request.pushes() ? claim.take(survey) : Future.succeededFuture();
        return claimed.compose(done -> client.submit(request.link(), request.payload()))
                .compose(reply -> reply.lapsed() ? sendAgain(request, baseline) : Future.succeededFuture(reply))
                .compose(reply -> {
                    if (!reply.refused())
                        return reply.accepted("take the firmware").map(FirmwareUpdates::begun);
                    UpdateStatus refusal = UpdateStatus.failed(
                            "The BMC refused the firmware with HTTP " + reply.status() + reply.reason() + ".");
                    return request.pushes()
                            ? claim.release(survey).map(refusal).otherwise(refusal)
                            : Future.succeededFuture(refusal);
                });
    }

    /** Repeats a request whose token had lapsed, if the BMC also shows that nothing came of it. */
    private Future<RedfishReply> sendAgain(Request request, Baseline baseline) {
        return Survey.read(client, null)
                .compose(survey -> baseline.stillHolds(survey)
                        ? client.submit(request.link(), request.payload())
                        : busy("The BMC ended the session during the upload."));
    }

    private static UpdateStatus begun(RedfishReply reply) {
        return UpdateStatus.of(State.RUNNING, UpdateTask.namedIn(reply).orElse(UpdateProgress.UNNAMED));
    }

    private static <T> Future<T> busy(String detail) {
        return Future.failedFuture(new BmcException(Kind.BUSY, detail));
    }
}
