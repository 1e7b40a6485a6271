package ingot.boot.http;

import ingot.boot.BaseIso;
import ingot.boot.BootHosts;
import ingot.boot.BootIso;
import ingot.boot.Traffic;
import ingot.status.report.BootEvent;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.nio.file.Path;

/** Serves the base ISO to a BMC, with one attempt's settings in place of the blank ones. */
record IsoReply(HttpServerResponse response, BaseIso base, Buffer settings) {
    private static final int CHUNK = 64 * 1024;

    static void send(HttpServerRequest request, Endpoint endpoint, Path files, BootHosts hosts, BootIso iso) {
        BaseIso base;
        try {
            base = BaseIso.in(files, iso.architecture());
        } catch (IOException e) {
            TextReplies.text(request, 503, BaseIso.NAME + " is missing or damaged on the server.\n");
            return;
        }
        String attempt = iso.installer().attempt();
        hosts.sawIso(attempt, BootEvent.ISO_OPENED);
        var reply = new IsoReply(
                request.response().putHeader("Cache-Control", "no-store"),
                base,
                Buffer.buffer(LoaderScripts.isoSettings(endpoint, iso)));
        // The middle of the ISO lies in the initrd, which is read only by a loader or by a BMC that copies the whole
        // ISO.
        long middle = base.size() / 2;
        FileReply.send(
                request,
                base.size(),
                (from, to) -> reply.range(from, to).onSuccess(sent -> {
                    hosts.count(Traffic.ISO_SENT, 1);
                    hosts.count(Traffic.ISO_BYTES, to - from);
                    if (from <= middle && middle < to) hosts.sawIso(attempt, BootEvent.ISO_READ);
                }));
    }

    private Future<Void> range(long from, long to) {
        long at = base.settingsAt();
        long start = Math.max(from, at);
        long end = Math.min(to, at + settings.length());
        if (start >= end) return response.sendFile(base.file().toString(), from, to - from);
        return copy(from, start)
                .compose(copied -> response.write(settings.getBuffer((int) (start - at), (int) (end - at))))
                .compose(written -> copy(end, to))
                .compose(copied -> response.end());
    }

    private Future<Void> copy(long from, long to) {
        if (from == to) return Future.succeededFuture();
        return Vertx.currentContext()
                .owner()
                .fileSystem()
                .open(base.file().toString(), new OpenOptions().setWrite(false).setCreate(false))
                .compose(file -> {
                    file.setReadPos(from).setReadLength(to - from).setReadBufferSize(CHUNK);
                    Promise<Void> over = Promise.promise();
                    // A pipe that is waiting for buffer space is never told that the BMC has hung up.
                    response.closeHandler(closed -> over.tryFail("the connection was closed"));
                    file.pipe()
                            .endOnComplete(false)
                            .to(response)
                            .onSuccess(over::tryComplete)
                            .onFailure(over::tryFail);
                    return over.future().eventually(() -> file.close());
                });
    }
}
