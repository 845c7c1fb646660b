//! The messages that wait for an answer. They are read ahead, so that a cancellation can overtake its request.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::mpsc::{self, Receiver};

use crate::protocol::{ErrorCode, Message};
use crate::transport;

pub(crate) struct Inbox {
    arriving: Receiver<Message>,
    waiting: VecDeque<Message>,
}

impl Inbox {
    pub(crate) fn new(mut input: impl BufRead + Send + 'static) -> Self {
        let (sender, arriving) = mpsc::channel();
        std::thread::spawn(move || {
            let bodies = std::iter::from_fn(|| transport::read(&mut input).ok().flatten());
            bodies.filter_map(|body| Message::parse(&body)).try_for_each(|message| sender.send(message).ok())
        });
        Self { arriving, waiting: VecDeque::new() }
    }

    /// The next message, if one is there.
    pub(crate) fn poll(&mut self) -> Option<Message> {
        while let Ok(message) = self.arriving.try_recv() {
            self.admit(message);
        }
        self.waiting.pop_front()
    }

    /// The next message, or `None` once the input has ended.
    pub(crate) fn wait(&mut self) -> Option<Message> {
        while self.waiting.is_empty() {
            let message = self.arriving.recv().ok()?;
            self.admit(message);
        }
        self.poll()
    }

    fn admit(&mut self, message: Message) {
        match &message {
            Message::Notification { method, params } if method == "$/cancelRequest" => {
                let is_meant =
                    |waiting: &&mut Message| matches!(waiting, Message::Request { id, .. } if *id == params["id"]);
                if let Some(request) = self.waiting.iter_mut().find(is_meant) {
                    *request = Message::Refused {
                        id: params["id"].clone(),
                        refusal: ErrorCode::Cancelled.because("cancelled"),
                    };
                }
            }
            _ => self.waiting.push_back(message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancellation_overtakes_its_request_and_no_other() {
        let (sender, arriving) = mpsc::channel();
        let mut inbox = Inbox { arriving, waiting: VecDeque::new() };
        for body in [
            r#"{"id":1,"method":"a"}"#,
            r#"{"id":2,"method":"b"}"#,
            r#"{"method":"$/cancelRequest","params":{"id":2}}"#,
        ] {
            sender.send(Message::parse(body.as_bytes()).unwrap()).unwrap();
        }
        assert!(matches!(inbox.wait(), Some(Message::Request { .. })));
        assert_eq!(
            inbox.poll(),
            Some(Message::Refused { id: 2.into(), refusal: ErrorCode::Cancelled.because("cancelled") })
        );
        assert_eq!(inbox.poll(), None);
    }
}
