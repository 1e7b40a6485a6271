package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.bmc.BmcException;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Inserts an image into a system's virtual CD drive, and ejects it. No error message names the image's URL, which may
 * contain a token.
 */
record VirtualMedia(
        RedfishHttp http, RedfishSession session, Systems systems, Resources resources, RedfishWrites writes) {
    private static final String INSERT = "insert virtual media";
    private static final String EJECT = "eject virtual media";
    private static final int MOST_LOOKS = 10;
    private static final int MOST_INSERTS = 3;
    private static final int MOST_DRIVES = 32;
    private static final Set<Integer> UNSUPPORTED = Set.of(400, 404, 405, 501);

    Future<Void> insert(URI url) {
        if (!url.isAbsolute() || url.getRawPath() == null)
            return RedfishErrors.rejected("Virtual media needs a whole URL, with its scheme and host.");
        return drives().compose(drives -> {
            if (drives.isEmpty())
                return unavailable("The BMC has no virtual media that takes a CD or DVD; use network boot.");
            // Every drive is emptied, because the firmware might boot whatever is in another drive.
            return emptyAll(drives).compose(empty -> insert(drives, url, 1));
        });
    }

    /** Empties the drives that may contain this file. A different image that a person has inserted stays. */
    Future<Void> eject(String fileName) {
        return drives().compose(drives -> emptyAll(
                drives.stream().filter(drive -> drive.mayContain(fileName)).toList()));
    }

    /** Returns the virtual CD drives of the system, followed by those of its managers. */
    private Future<List<VirtualDrive>> drives() {
        return systems.read()
                .map(RedfishReply::body)
                .compose(system -> new Managers(resources)
                        .of(system)
                        .map(managers -> Stream.concat(Stream.of(system), managers.stream())
                                .map(owner -> Json.link(owner.path("VirtualMedia")))
                                .filter(link -> !link.isEmpty())
                                .distinct()
                                .toList())
                        .compose(collections -> Resources.each(collections, this::drivesIn)));
    }

    private Future<List<VirtualDrive>> drivesIn(String collection) {
        return session.send(RedfishRequest.get(collection))
                .compose(VirtualMedia::licensed)
                .compose(reply -> isUnsupported(reply)
                        ? Future.succeededFuture(Json.MISSING)
                        : reply.resource("list its virtual media").map(RedfishReply::body))
                .compose(page -> resources.listFrom(page, listed -> false))
                .map(members -> members.stream()
                        .map(Json::link)
                        .sorted()
                        .limit(MOST_DRIVES)
                        .toList())
                .compose(links -> Resources.each(
                        links,
                        link -> RedfishErrors.orIfRejected(
                                read(link).map(drive -> drive.takesCd() ? List.of(drive) : List.of()),
                                List.<VirtualDrive>of())));
    }

    private Future<VirtualDrive> read(String link) {
        return resources.get(link, "read a virtual drive").map(VirtualDrive::new);
    }

    private Future<Void> emptyAll(List<VirtualDrive> drives) {
        // Each drive is read again first, since the system and its manager may show the same drive.
        return Resources.each(
                        drives.stream().filter(drive -> !drive.isEmpty()).toList(),
                        seen -> read(seen.path()).compose(this::empty).map(List.of()))
                .mapEmpty();
    }

    private Future<Void> empty(VirtualDrive drive) {
        if (drive.isEmpty()) return Future.succeededFuture();
        String action = drive.action("EjectMedia");
        Future<RedfishReply> sent = action.isEmpty()
                ? negotiate(
                        drive,
                        action,
                        Json.object().putNull("Image").put("Inserted", false),
                        Json.object().put("Inserted", false))
                : negotiate(drive, action, Json.object(), Json.object());
        return sent.compose(reply -> writes.finish(reply, EJECT)).transform(ejected -> {
            if (ejected.failed() && RedfishErrors.is(Kind.LOGIN_REFUSED, ejected.cause()))
                return Future.failedFuture(ejected.cause());
            // An error may mean that the drive was already empty, and a lost reply may hide a success.
            return readUntil(drive, VirtualDrive::isEmpty, ejected.succeeded() ? MOST_LOOKS : 1)
                    .compose(after -> {
                        if (after.isEmpty() || after.isDisconnected()) return Future.succeededFuture();
                        if (ejected.failed()) return Future.failedFuture(ejected.cause());
                        return Future.failedFuture(
                                new BmcException(Kind.BUSY, "The BMC has not finished ejecting virtual media."));
                    });
        });
    }

    /** Inserts the image into the first of these drives, and goes on to the next drive if that one refuses. */
    private Future<Void> insert(List<VirtualDrive> drives, URI url, int tries) {
        return read(drives.get(0).path()).compose(drive -> {
            if (tries > 1 && drive.contains(url)) return Future.succeededFuture();
            return offer(drive, url).transform(sent -> {
                if (sent.failed()) return verify(drive, url, Future.failedFuture(sent.cause()));
                RedfishReply reply = sent.result();
                if (isUnsupported(reply) && drives.size() > 1) return insert(drives.subList(1, drives.size()), url, 1);
                // An eject may still be under way in a drive that already shows as empty.
                if ((reply.busy() || reply.status() >= 500) && tries < MOST_INSERTS)
                    return http.pause(Duration.ZERO).compose(paused -> insert(drives, url, tries + 1));
                return verify(drive, url, writes.finish(reply, INSERT));
            });
        });
    }

    private Future<RedfishReply> offer(VirtualDrive drive, URI url) {
        String action = drive.action("InsertMedia");
        ObjectNode body = Json.object().put("Image", url.toString());
        if (action.isEmpty()) body.put("Inserted", true);
        ObjectNode extras = Json.object()
                .put("TransferProtocolType", url.getScheme().toUpperCase(Locale.ROOT))
                .put("TransferMethod", "Stream")
                .put("Inserted", true)
                .put("WriteProtected", true)
                // Some BMCs demand a login even for a server that needs none. The BMC's own login must not be sent to
                // that server.
                .put("UserName", "none")
                .put("Password", "none");
        return negotiate(drive, action, body, extras);
    }

    /**
     * Sends the request, and adapts it to the BMC's errors, since a property that one BMC demands is refused by
     * another. Each of the {@code extras} that an error names is added if it was missing or dropped if it was sent,
     * once at most.
     */
    private Future<RedfishReply> negotiate(VirtualDrive drive, String action, ObjectNode body, ObjectNode extras) {
        Future<RedfishReply> sent = action.isEmpty()
                ? writes.sendPatch(drive.resource(), body)
                : session.send(RedfishRequest.post(action, body));
        return sent.compose(VirtualMedia::licensed).compose(reply -> {
            List<String> named = extras.propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(name -> !reply.busy() && reply.complainsOf("\\b" + name + "\\b"))
                    .toList();
            if (named.isEmpty()) return Future.succeededFuture(reply);
            ObjectNode next = body.deepCopy();
            for (String name : named) {
                JsonNode dropped = next.remove(name);
                if (dropped == null) next.set(name, extras.get(name));
            }
            return negotiate(drive, action, next, extras.deepCopy().remove(named));
        });
    }

    private Future<Void> verify(VirtualDrive drive, URI url, Future<Void> request) {
        return request.transform(inserted -> {
            if (inserted.failed() && !RedfishErrors.is(Kind.SILENT, inserted.cause()))
                return Future.failedFuture(inserted.cause());
            return readUntil(drive, now -> now.contains(url), MOST_LOOKS).compose(after -> {
                if (after.contains(url)) return Future.succeededFuture();
                if (inserted.failed()) return Future.failedFuture(inserted.cause());
                return RedfishErrors.rejected(
                        "The BMC accepted the virtual media, but does not show it. The BMC may be unable to reach the image.");
            });
        });
    }

    /** Reads the drive until it is as wanted, up to {@code looks} times, and returns the last reading. */
    private Future<VirtualDrive> readUntil(VirtualDrive drive, Predicate<VirtualDrive> wanted, int looks) {
        return read(drive.path())
                .compose(now -> wanted.test(now) || looks == 1
                        ? Future.succeededFuture(now)
                        : http.pause(Duration.ZERO).compose(paused -> readUntil(now, wanted, looks - 1)));
    }

    /**
     * Returns whether the BMC does not support the request here, so that another drive or collection is worth a try.
     */
    private static boolean isUnsupported(RedfishReply reply) {
        return !reply.busy() && UNSUPPORTED.contains(reply.status());
    }

    private static Future<RedfishReply> licensed(RedfishReply reply) {
        return reply.complainsOf("(?i)licen[sc]e")
                ? unavailable("The BMC has no licence for virtual media; install one, or use network boot.")
                : Future.succeededFuture(reply);
    }

    private static <T> Future<T> unavailable(String why) {
        return Future.failedFuture(new BmcException(Kind.NO_MEDIA, why));
    }
}
