"""A Canvas on loopback, with a file store at another address. It follows Canvas's source in
paging, throttling, uploads, the late policy and the order in which a grade and comment are saved.
"""

import json
import re
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qs, urlencode, urlsplit

TOKEN = "7~secret-token"
PAGE = 2
THROTTLED = 429, "429 Too Many Requests (Rate Limit Exceeded)\n"
THROTTLED_AS_BEFORE = 403, "403 Forbidden (Rate Limit Exceeded)\n"
FAILED = 500, {"errors": [{"message": "An error occurred."}]}
NOT_FOUND = 404, {"errors": [{"message": "The specified resource does not exist."}]}
NOT_ALLOWED = 401, {"errors": [{"message": "user not authorized to perform that action"}]}
HANG_UP = 0, ""


@contextmanager
def serving(answer):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, content, *headers = answer(self.command, self.path, self.headers, body)
            if not status:
                return
            content = content if isinstance(content, str | bytes) else json.dumps(content)
            content = content.encode() if isinstance(content, str) else content
            self.send_response(status)
            for name, value in [("Content-Length", len(content)), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PUT = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Canvas:
    """Course 1. The students' submissions are those of assignment 5."""

    url = store_url = ""

    def __init__(self):
        self.assignments = [
            {"id": 3, "name": "Quiz"},
            {"id": 4, "name": "Week 10"},
            {"id": 5, "name": "Week 1", "points_possible": 21.0, "grading_type": "points"},
        ]
        self.assignment = self.assignments[-1]
        self.users, self.submissions, self.files = [], {}, {}
        self.requests, self.tokens_at_store, self._faults = [], [], []
        self.late_deduction = None
        self.upload_status = 302
        self._ids = count(900)

    @contextmanager
    def running(self):
        with serving(self._api) as self.url, serving(self._store) as self.store_url:
            yield self

    def enrol(self, user, name, **accounts):
        self.users.append({"id": user, "name": name, "sis_user_id": None} | accounts)
        self.submissions[user] = {"user_id": user, "attempt": None, "submission_comments": []}

    def hand_in(self, user, time, name, content):
        file, submission = next(self._ids), self.submissions[user]
        self.files[file] = content
        about = {"id": file, "display_name": name, "size": len(content)}
        attempt = {
            "attempt": (submission["attempt"] or 0) + 1,
            "submitted_at": time,
            "attachments": [about | {"url": f"{self.url}/files/{file}/download"}],
        }
        submission.setdefault("submission_history", []).append(attempt)
        submission |= attempt

    def fail(self, request, *answers, is_done=False):
        """Give these answers to the next such requests; with `is_done`, after doing the work."""
        self._faults += [(request, each, is_done) for each in answers]

    def received(self, user):
        comments = self.submissions[user]["submission_comments"]
        return [self.files[file["id"]] for each in comments for file in each["attachments"]]

    def scores(self):
        return {user: each["score"] for user, each in self.submissions.items() if "score" in each}

    def _api(self, method, url, headers, body):
        self.requests.append(request := f"{method} {urlsplit(url).path}")
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            message = {"errors": [{"message": "Invalid access token."}]}
            return 401, message, ("WWW-Authenticate", 'Bearer realm="canvas-lms"')
        fault = next((each for each in self._faults if re.fullmatch(each[0], request)), None)
        if not fault or fault[2]:
            answer = self._answer(request.replace("/api/v1/courses/1", "C"), url, body)
        if fault:
            self._faults.remove(fault)
        return fault[1] if fault else answer

    def _answer(self, request, url, body):
        query, sent = parse_qs(urlsplit(url).query), json.loads(body or "{}")
        number = int(re.findall(r"\d+", f"0 {request}")[-1])
        included = query.get("include[]", [])
        optional = {"email", "submission_comments", "submission_history"} - set(included)

        def shown(record):
            return {key: value for key, value in record.items() if key not in optional}

        match re.sub(r"\d+", "N", request.replace("C/assignments/5/submissions", "S")):
            case "GET C":
                return 200, {"id": 1, "name": "ML 101"}
            case "GET C/assignments":
                return self._page(self.assignments, url, query)
            case "GET C/users":
                return self._page([*map(shown, self.users)], url, query)
            case "GET C/late_policy" if self.late_deduction:
                return 200, {"late_policy": {"late_submission_deduction_enabled": True}}
            case "GET S":
                return self._page([*map(shown, self.submissions.values())], url, query)
            case "GET S/N":
                return 200, shown(self.submissions[number])
            case "PUT S/N":
                return 200, self._update(self.submissions[number], sent)
            case "POST S/N/comments/files":
                fields = {"key": str(next(self._ids)), "Signature": "signed"}
                return 200, {"upload_url": f"{self.store_url}/", "upload_params": fields}
            case "GET /api/vN/files/N/create_success":
                return 200, {"id": number}
            case "GET /files/N/download":
                return 302, "", ("Location", f"{self.store_url}/{number}")
        return NOT_FOUND

    def _page(self, items, url, query):
        page = int(query.get("page", ["1"])[0])
        rest = urlencode(query | {"page": page + 1}, doseq=True)
        link = "Link", f'<{self.url}{urlsplit(url).path}?{rest}>; rel="next"'
        return 200, items[(page - 1) * PAGE : page * PAGE], *[link] * (page * PAGE < len(items))

    def _update(self, submission, sent):
        grade, most = sent.get("submission", {}), self.assignment["points_possible"]
        if grade.get("late_policy_status") == "none":
            submission["late"] = False
        if grade.get("excuse"):
            submission["excused"] = True
        if typed := grade.get("posted_grade"):
            score = float(typed[:-1]) * most / 100 if typed.endswith("%") else float(typed)
            deducted = (self.late_deduction or 0) * submission.get("late", False)
            submission |= {"entered_score": score, "score": score - deducted, "excused": False}
        if comment := sent.get("comment"):
            files = [{"id": each} for each in comment["file_ids"]]
            comment = {"comment": comment["text_comment"], "attachments": files}
            submission["submission_comments"].append(comment)
        return submission

    def _store(self, method, url, headers, body):
        self.tokens_at_store.append(headers.get("Authorization"))
        if method == "GET":
            return 200, self.files[int(url[1:])]
        head = f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode()
        parts = message_from_bytes(head + body, policy=policy.HTTP).iter_parts()
        form = {
            each.get_param("name", header="content-disposition"): each.get_payload(decode=True)
            for each in parts
        }
        if list(form) != ["key", "Signature", "file"]:
            return 403, "SignatureDoesNotMatch"
        self.files[file := int(form["key"])] = form["file"]
        place = f"{self.url}/api/v1/files/{file}/create_success?uuid=u"
        return self.upload_status, "", ("Location", place)
