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

/** Puts an image into a system's virtual CD drive, and takes it out. No fault names the URL, which may hold a token. */
record VirtualMedia(
        RedfishHttp wire, RedfishSession session, Systems systems, Resources resources, RedfishWrites writes) {
    private static final String INSERT = "insert virtual media";
    private static final String EJECT = "eject virtual media";
    private static final int MOST_LOOKS = 10;
    private static final int MOST_INSERTS = 3;
    private static final int MOST_SLOTS = 32;
    private static final Set<Integer> NOT_HERE = Set.of(400, 404, 405, 501);

    Future<Void> insert(URI url) {
        if (!url.isAbsolute() || url.getRawPath() == null)
            return RedfishErrors.rejected("Virtual media needs a whole URL, with its scheme and host.");
        return slots().compose(slots -> {
            if (slots.isEmpty())
                return unavailable("The BMC has no virtual media that takes a CD or DVD; use network boot.");
            // All of them: the firmware might boot whatever another drive holds.
            return emptyAll(slots).compose(empty -> insert(slots, url, 1));
        });
    }

    /** What a person has put in since stays. */
    Future<Void> eject(String fileName) {
        return slots().compose(slots ->
                emptyAll(slots.stream().filter(slot -> slot.mayHold(fileName)).toList()));
    }

    /** Those of the system, then those of its managers. */
    private Future<List<VirtualDrive>> slots() {
        return systems.read()
                .map(RedfishReply::body)
                .compose(system -> new Managers(resources)
                        .of(system)
                        .map(managers -> Stream.concat(Stream.of(system), managers.stream())
                                .map(owner -> Json.link(owner.path("VirtualMedia")))
                                .filter(link -> !link.isEmpty())
                                .distinct()
                                .toList())
                        .compose(collections -> Resources.each(collections, this::slotsIn)));
    }

    private Future<List<VirtualDrive>> slotsIn(String collection) {
        return session.send(RedfishRequest.get(collection))
                .compose(VirtualMedia::licensed)
                .compose(reply -> isNotHere(reply)
                        ? Future.succeededFuture(Json.MISSING)
                        : reply.resource("list its virtual media").map(RedfishReply::body))
                .compose(page -> resources.listFrom(page, listed -> false))
                .map(members -> members.stream()
                        .map(Json::link)
                        .sorted()
                        .limit(MOST_SLOTS)
                        .toList())
                .compose(links -> Resources.each(
                        links,
                        link -> RedfishErrors.orHole(
                                read(link).map(slot -> slot.takesCd() ? List.of(slot) : List.of()),
                                List.<VirtualDrive>of())));
    }

    private Future<VirtualDrive> read(String link) {
        return resources.get(link, "read a virtual drive").map(VirtualDrive::new);
    }

    private Future<Void> emptyAll(List<VirtualDrive> slots) {
        // Read again first, since the system and its manager may show the same drive.
        return Resources.each(
                        slots.stream().filter(slot -> !slot.isEmpty()).toList(),
                        seen -> read(seen.path()).compose(this::empty).map(List.of()))
                .mapEmpty();
    }

    private Future<Void> empty(VirtualDrive slot) {
        if (slot.isEmpty()) return Future.succeededFuture();
        String action = slot.action("EjectMedia");
        Future<RedfishReply> sent = action.isEmpty()
                ? negotiate(
                        slot,
                        action,
                        Json.object().putNull("Image").put("Inserted", false),
                        Json.object().put("Inserted", false))
                : negotiate(slot, action, Json.object(), Json.object());
        return sent.compose(reply -> writes.finish(reply, EJECT)).transform(ejected -> {
            if (ejected.failed() && RedfishErrors.is(Kind.LOGIN_REFUSED, ejected.cause()))
                return Future.failedFuture(ejected.cause());
            // An error may mean "it is empty already", and silence may hide success.
            return settle(slot, VirtualDrive::isEmpty, ejected.succeeded() ? MOST_LOOKS : 1)
                    .compose(after -> {
                        if (after.isEmpty() || after.isDisconnected()) return Future.succeededFuture();
                        if (ejected.failed()) return Future.failedFuture(ejected.cause());
                        return Future.failedFuture(
                                new BmcException(Kind.BUSY, "The BMC has not finished ejecting virtual media."));
                    });
        });
    }

    /** Tries the first of these slots, and goes on to the next if it refuses. */
    private Future<Void> insert(List<VirtualDrive> slots, URI url, int tries) {
        return read(slots.get(0).path()).compose(slot -> {
            if (tries > 1 && slot.holds(url)) return Future.succeededFuture();
            return offer(slot, url).transform(sent -> {
                if (sent.failed()) return verify(slot, url, Future.failedFuture(sent.cause()));
                RedfishReply reply = sent.result();
                if (isNotHere(reply) && slots.size() > 1) return insert(slots.subList(1, slots.size()), url, 1);
                // An eject may go on behind a drive that already shows as empty.
                if ((reply.busy() || reply.status() >= 500) && tries < MOST_INSERTS)
                    return wire.pause(Duration.ZERO).compose(paused -> insert(slots, url, tries + 1));
                return verify(slot, url, writes.finish(reply, INSERT));
            });
        });
    }

    private Future<RedfishReply> offer(VirtualDrive slot, URI url) {
        String action = slot.action("InsertMedia");
        ObjectNode body = Json.object().put("Image", url.toString());
        if (action.isEmpty()) body.put("Inserted", true);
        ObjectNode extras = Json.object()
                .put("TransferProtocolType", url.getScheme().toUpperCase(Locale.ROOT))
                .put("TransferMethod", "Stream")
                .put("Inserted", true)
                .put("WriteProtected", true)
                // Demanded even for a server that wants none. The BMC's own login must not travel to that server.
                .put("UserName", "none")
                .put("Password", "none");
        return negotiate(slot, action, body, extras);
    }

    /** What one BMC demands another refuses. So each of the extras that an error names is added, or dropped, once. */
    private Future<RedfishReply> negotiate(VirtualDrive slot, String action, ObjectNode body, ObjectNode extras) {
        Future<RedfishReply> sent = action.isEmpty()
                ? writes.sendPatch(slot.resource(), body)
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
            return negotiate(slot, action, next, extras.deepCopy().remove(named));
        });
    }

    private Future<Void> verify(VirtualDrive slot, URI url, Future<Void> request) {
        return request.transform(inserted -> {
            if (inserted.failed() && !RedfishErrors.is(Kind.SILENT, inserted.cause()))
                return Future.failedFuture(inserted.cause());
            return settle(slot, now -> now.holds(url), MOST_LOOKS).compose(after -> {
                if (after.holds(url)) return Future.succeededFuture();
                if (inserted.failed()) return Future.failedFuture(inserted.cause());
                return RedfishErrors.rejected(
                        "The BMC accepted the virtual media, but does not show it. It may be unable to reach the image.");
            });
        });
    }

    /** The slot once it is as wanted, or at the last look. */
    private Future<VirtualDrive> settle(VirtualDrive slot, Predicate<VirtualDrive> wanted, int looks) {
        return read(slot.path())
                .compose(now -> wanted.test(now) || looks == 1
                        ? Future.succeededFuture(now)
                        : wire.pause(Duration.ZERO).compose(paused -> settle(now, wanted, looks - 1)));
    }

    /** Whether another place is worth a try. */
    private static boolean isNotHere(RedfishReply reply) {
        return !reply.busy() && NOT_HERE.contains(reply.status());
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
