"""Downloading the letter for a referral."""

from fastapi import APIRouter, Response

from gatekit.serve.http.replies import attachment, faults_as
from gatekit.serve.http.service import Service


def letter_routes(service: Service) -> APIRouter:
    router = APIRouter()

    @router.get("/letter")
    def letter(id: str) -> Response:
        with faults_as(404):
            body = service.reader.referral_letter(id)
        name = "".join(each if each.isalnum() else "-" for each in id)
        return attachment(f"referral-{name}.txt", body.encode())

    return router
