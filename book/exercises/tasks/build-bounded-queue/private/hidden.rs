use crate::checks::queue;
use crate::probes::spawn;

pub fn serves_two_producers() {
    // In a queue of one, the producers can wake each other. In a queue of two, both wait at once.
    let capacity = 1 + poolproof_check::choose(2);
    let queue = queue(capacity, &[0, 0][..capacity]);
    let ann = spawn("ann", || queue.push(1));
    let bob = spawn("bob", || queue.push(2));
    let pops = if capacity == 1 { 3 } else { 2 };
    assert!(
        (0..pops).all(|_| queue.pop().is_some()),
        "an open queue ran out"
    );
    assert_eq!([ann.join().unwrap(), bob.join().unwrap()], [Ok(()); 2]);
}

pub fn push_races_close() {
    let queue = queue(1, &[1]);
    let producer = spawn("producer", || queue.push(2));
    let closer = spawn("closer", || queue.close());
    let got: Vec<_> = std::iter::from_fn(|| queue.pop()).collect();
    match producer.join().unwrap() {
        Ok(()) => assert!(
            got == [1, 2],
            "2 was accepted, and the consumer got {got:?}"
        ),
        Err(_) => assert!(got == [1], "2 was refused, and the consumer got {got:?}"),
    }
    closer.join().unwrap();
}
