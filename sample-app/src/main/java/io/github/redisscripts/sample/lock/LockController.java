package io.github.redisscripts.sample.lock;

import io.github.redisscripts.sample.Id;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/locks/{name}")
class LockController {

    private final Locks locks;

    LockController(Locks locks) {
        this.locks = locks;
    }

    @PutMapping
    ResponseEntity<Void> lock(@PathVariable @Id String name, @RequestParam @Id String owner) {
        if (!locks.tryLock(name, owner)) {
            throw heldByAnother();
        }
        return ResponseEntity.noContent().build();
    }

    @DeleteMapping
    ResponseEntity<Void> release(@PathVariable @Id String name, @RequestParam @Id String owner) {
        return switch (locks.release(name, owner)) {
            case RELEASED -> ResponseEntity.noContent().build();
            case NOT_OWNER -> throw heldByAnother();
            case NOT_HELD -> throw new ResponseStatusException(HttpStatus.NOT_FOUND, "Nobody holds the lock.");
        };
    }

    private static ResponseStatusException heldByAnother() {
        return new ResponseStatusException(HttpStatus.LOCKED, "Another owner holds the lock.");
    }
}
